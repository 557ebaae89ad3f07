"""PostgreSQL, through asyncpg. Any number of processes may share one database."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, TypeAlias

import asyncpg
from sqlalchemy import NullPool
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import create_async_engine

from thirtysix.rules.refusals import OutcomeUnknown, Unavailable
from thirtysix.store.database import Rejected, Row, Session, StoreError
from thirtysix.store.migrate import Change, prepare_schema
from thirtysix.store.query import Query

if TYPE_CHECKING:
    _Connection: TypeAlias = asyncpg.Connection[asyncpg.Record]
    _Pool: TypeAlias = asyncpg.Pool[asyncpg.Record]
    _Pooled: TypeAlias = asyncpg.pool.PoolConnectionProxy[asyncpg.Record]

_FAILURES = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError)
_REJECTIONS = (
    asyncpg.IntegrityConstraintViolationError,
    asyncpg.DataError,
    asyncpg.DeadlockDetectedError,
)
_CONNECT_SECONDS = 5
_STATEMENT_SECONDS = 20
_SETTINGS = {"application_name": "thirtysix", "jit": "off"}
# Every writer shares this lock; migrations, table changes and reseeding take it alone.
_LOCK = int.from_bytes(b"36-write")
_BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock{}(" + f"{_LOCK})"
_WRITER_SETUP = """
    SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') = 'off';
    -- A frozen replica must not keep its players locked.
    SET idle_in_transaction_session_timeout = '15s';
    -- A writer that gives up waiting must not leave its backend in the queue.
    SET lock_timeout = '18s';
    -- Every query of a writer goes by an index, and a plan cached while a table was small must too.
    SET enable_seqscan = off;
    SET plan_cache_mode = force_generic_plan;
"""


def _refusal(error: Exception) -> Unavailable:
    return Rejected() if isinstance(error, _REJECTIONS) else Unavailable()


async def _connect(url: str, timeout: float | None = _STATEMENT_SECONDS) -> "_Connection":
    return await asyncpg.connect(
        url, timeout=_CONNECT_SECONDS, command_timeout=timeout, server_settings=_SETTINGS
    )


class _Session:
    def __init__(self, source: "_Connection | _Pool") -> None:
        self._source = source

    async def rows(self, query: Query, *args: object) -> Sequence[Row]:
        try:
            return await self._source.fetch(query.postgres, *args)
        except _FAILURES as error:
            raise _refusal(error) from error

    async def run_each(self, query: Query, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            await self.rows(query, *zip(*rows, strict=True))


class _Reader(_Session):
    _source: "_Pool"

    async def rows(self, query: Query, *args: object) -> Sequence[Row]:
        # The wait for a free connection has no limit of its own.
        try:
            async with asyncio.timeout(_STATEMENT_SECONDS), self._source.acquire() as connection:
                try:
                    return await connection.fetch(query.postgres, *args)
                except asyncio.CancelledError:
                    # The pool would wait for ever for a silent server to confirm the cancel.
                    connection.terminate()
                    raise
        except _FAILURES as error:
            raise _refusal(error) from error


class Postgres:
    def __init__(self, url: str, quick: "_Pool", slow: "_Pool") -> None:
        self._url = url
        self._pools = (quick, slow)
        self.reader = _Reader(quick)
        self.background = _Reader(slow)
        self._writer: _Connection | None = None
        self._turn = asyncio.Lock()

    @classmethod
    async def open(cls, url: str, migrate: Change) -> "Postgres":
        try:
            await _prepare(url, migrate)
        except ValueError:
            # Its message would quote the part that it could not read, often the password.
            advice = "check its port and options, and percent-encode any / ? # @ in its password"
            raise StoreError(f"the database URL cannot be read: {advice}") from None
        except (*_FAILURES, DBAPIError) as error:
            cause = getattr(error, "orig", error)
            raise StoreError(
                f"cannot open the database: {str(cause) or 'it did not answer'}"
            ) from None
        return cls(url, await _pool(url, 4), await _pool(url, 2))

    @asynccontextmanager
    async def write(self, alone: bool = False) -> AsyncIterator[Session]:
        async with self._turn:
            connection = await self._begin(_BEGIN.format("" if alone else "_shared"))
            try:
                yield _Session(connection)
            except BaseException:
                await _roll_back(connection)
                raise
            try:
                status = await connection.execute("COMMIT")
            except _FAILURES as error:
                connection.terminate()
                raise OutcomeUnknown from error
            if status != "COMMIT":
                raise Unavailable

    async def _begin(self, begin: str) -> "_Connection":
        try:
            if self._writer is None or self._writer.is_closed():
                self._writer = await _connect(self._url)
                await self._writer.execute(_WRITER_SETUP)
            await self._writer.execute(begin)
        except BaseException as error:
            if self._writer is not None:
                self._writer.terminate()
            if isinstance(error, _FAILURES):
                raise Unavailable from error
            raise
        return self._writer

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Session]:
        try:
            connection = await _connect(self._url, timeout=None)
            await connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        except _FAILURES as error:
            raise Unavailable from error
        try:
            yield _Session(connection)
        finally:
            connection.terminate()

    async def close(self) -> None:
        if self._writer is not None:
            self._writer.terminate()
        for pool in self._pools:
            pool.terminate()
        await asyncio.sleep(0)  # the sockets close on the loop's next turn


async def _pool(url: str, size: int) -> "_Pool":
    return await asyncpg.create_pool(
        url,
        min_size=0,
        max_size=size,
        reset=_no_reset,
        timeout=_CONNECT_SECONDS,
        server_settings=_SETTINGS,
    )


async def _no_reset(_connection: "_Connection | _Pooled") -> None:
    """Readers leave no state behind, so the pool need not spend a round trip to clear it."""


async def _roll_back(connection: "_Connection") -> None:
    try:
        await connection.execute("ROLLBACK", timeout=2)
    except _FAILURES:
        connection.terminate()


async def _prepare(url: str, migrate: Change) -> None:
    engine = create_async_engine(
        "postgresql+asyncpg://",
        async_creator=lambda: _connect(url, timeout=None),
        poolclass=NullPool,
    )
    async with engine.begin() as connection:
        if migrate:
            await connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK})")
        await connection.run_sync(prepare_schema, migrate)
