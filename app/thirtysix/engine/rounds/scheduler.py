"""Runs the shared rounds. Every step is safe to repeat, on any replica and after any crash."""

import asyncio
import logging
from contextlib import suppress

from thirtysix.engine import metrics
from thirtysix.engine.open_store import OpenStore
from thirtysix.engine.rounds import lifecycle, queries
from thirtysix.engine.tasks import standing
from thirtysix.house.rounds import Chain, Round, salted
from thirtysix.rules.refusals import Code, Refusal, Unavailable
from thirtysix.store import rounds, tables

log = logging.getLogger(__name__)

TICK_SECONDS = 0.2


class Scheduler:
    def __init__(self, store: OpenStore) -> None:
        self._store = store
        self._stopping = asyncio.Event()
        self._busy: dict[str, asyncio.Task[None]] = {}
        self._clock = standing("round clock", self._keep_time())

    async def spin(self, table: str, number: int) -> Round:
        """Close the round if it is open, and see it settled."""
        round = await queries.find(self._store, table, number)
        if round.status == "open":
            if number > 1:
                # Its held stakes must be seated in this round before this round can close.
                await self._settle(await queries.find(self._store, table, number - 1))
            await self._close(table, number)
            round = await queries.find(self._store, table, number)
        if round.status == "void":
            raise Refusal(Code.ROUND_CLOSED, f"round {number} at table {table} is void")
        await self._settle(round)
        return await queries.find(self._store, table, number)

    async def salt(self, table: str, commitment: str, salt: str, source: str) -> Chain:
        async with self._store.unit_of_work() as work:
            session = work.session
            work.table_set.table(table)
            await tables.lock(session, table)
            chain = await rounds.next_chain(session, table)
            current = await rounds.latest(session, table)
            if chain is None or current is None:
                raise RuntimeError("a table in play has a round and a next chain")
            chain = salted(chain, commitment, salt, source, current.number + 1)
            await rounds.save_chain(session, chain)
        return chain

    async def stop(self) -> None:
        self._stopping.set()
        await self._clock
        await asyncio.gather(*self._busy.values())

    async def _close(self, table: str, number: int) -> None:
        # The next round's commitment is this round's seed. Both show only when this commits,
        # and by then no slip can join or leave.
        async with self._store.unit_of_work() as work:
            session = work.session
            await tables.lock(session, table)
            round = await rounds.find(session, table, number)
            if round is not None and round.status == "open":
                await lifecycle.announce(work, round.close(work.signer.secrets))
                await lifecycle.open_next(work, table, work.table_set.table(table))

    async def _settle(self, round: Round) -> None:
        if round.status != "closed":
            return
        more = True
        while more:
            async with self._store.unit_of_work() as work:
                if not (more := await lifecycle.clear_step(work, round)):
                    await tables.lock(work.session, round.table)
                    concluded = await lifecycle.conclude(work, round)
        if concluded:
            metrics.ROUNDS.labels(round.table).inc()

    async def _keep_time(self) -> None:
        while not self._stopping.is_set():
            try:
                await self._tick()
            except Unavailable:
                pass  # readiness and the writer report an outage; the next tick tries again
            except Exception:
                log.exception("the round clock failed")
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), TICK_SECONDS)

    async def _tick(self) -> None:
        signer = await self._store.signer()
        for round in await rounds.live(self._store.reader):
            # A task for each table, so that one crowded round delays no other.
            if round.table not in self._busy and (
                round.status == "closed" or round.is_due(signer.now)
            ):
                self._busy[round.table] = asyncio.create_task(self._finish(round))

    async def _finish(self, round: Round) -> None:
        try:
            await self.spin(round.table, round.number)
        except Exception:
            log.exception(
                "a round is unfinished, and will be retried", extra={"table": round.table}
            )
            await asyncio.sleep(1)
        finally:
            del self._busy[round.table]
