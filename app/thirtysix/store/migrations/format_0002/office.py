"""The back office's tables. The entries so far are queued for the feed and the daily sums."""

from contextlib import suppress
from hashlib import sha256
from typing import Any

import orjson
from alembic import op
from sqlalchemy import BigInteger, Boolean, Index, Integer, LargeBinary, Row, Text, text

from thirtysix.store.columns import Name, columns, where
from thirtysix.store.migrate import report

_STEP = 500
# By time, but never out of a player's own order, which a clock that was put back would upset.
_ORDER = """
    CREATE TEMPORARY TABLE feed_order AS
    SELECT row_number() OVER (ORDER BY latest, player, seq) AS turn, player, seq FROM (
        SELECT player, seq, max(created_at) OVER (PARTITION BY player ORDER BY seq) AS latest
        FROM entries
    ) AS timed
"""
_ENTRIES = """
    SELECT e.player, e.type, e.table_id, e.seq, e.created_at, e.payload,
        to_house, to_cashier, to_held,
        (SELECT currency FROM players WHERE id = e.player) AS currency
    FROM feed_order AS o CROSS JOIN entries AS e
    WHERE e.player = o.player AND e.seq = o.seq AND turn > :done AND turn <= :end ORDER BY turn
"""


def upgrade() -> None:
    _create_tables()
    _queue_entries()


def _create_tables() -> None:
    op.create_table(
        "credentials",
        *columns(Name, "id", key=True),
        *columns(Name, "name role token_hash"),
        *columns(BigInteger, "created_at expires_at? revoked_at?"),
        Index("credentials_by_hash", "token_hash", unique=True),
    )
    op.create_table(
        "actions",
        *columns(BigInteger, "at", key=True),
        *columns(Name, "id", key=True),
        *columns(Name, "sent_by action player? table_id?"),
        *columns(Text, "reason? before? after?"),
        Index("actions_by_sender", "sent_by", "at", "id"),
        Index("actions_by_action", "action", "at", "id"),
        Index("actions_by_player", "player", "at", "id", **where("player IS NOT NULL")),
    )
    op.create_table(
        "customers",
        *columns(Name, "digest", key=True),
        *columns(BigInteger, "excluded_until?"),
        *columns(Boolean, "frozen"),
    )
    op.create_table(
        "feed_queue",
        *columns(BigInteger, "turn", key=True),
        *columns(Name, "id", key=True),
        *columns(BigInteger, "size"),
        *columns(LargeBinary, "entries"),
    )
    op.create_table(
        "feed",
        *columns(BigInteger().with_variant(Integer(), "sqlite"), "position", key=True),
        *columns(Name, "player type table_id?"),
        *columns(BigInteger, "seq created_at payout?"),
    )
    op.create_table(
        "sums",
        *columns(BigInteger, "quarter", key=True),
        *columns(Name, "currency table_id", key=True),
        *columns(Text, "amounts"),
    )
    op.create_table(
        "closings",
        *columns(Name, "currency", key=True),
        *columns(BigInteger, "quarter", key=True),
        *columns(Text, "owed in_play"),
        *columns(BigInteger, "first_position last_position"),
        Index("closings_by_quarter", "quarter"),
    )


def _queue_entries() -> None:
    connection = op.get_bind()
    connection.execute(text(_ORDER))
    connection.execute(text("CREATE INDEX feed_order_by_turn ON feed_order (turn)"))
    connection.execute(text("ANALYZE feed_order"))
    insert = text("INSERT INTO feed_queue VALUES (:turn, :id, :size, :entries)")
    done, total = 0, connection.execute(text("SELECT count(*) FROM feed_order")).scalar_one()
    while rows := connection.execute(text(_ENTRIES), {"done": done, "end": done + _STEP}).all():
        done += len(rows)
        report(connection, "entries queued for the feed", done, total)
        entries = orjson.dumps([_queued(row) for row in rows])
        id = sha256(entries).hexdigest()[:16]
        connection.execute(insert, {"turn": done, "id": id, "size": len(rows), "entries": entries})
    connection.execute(text("DROP TABLE feed_order"))


def _queued(row: Row[Any]) -> tuple[object, ...]:
    stake, payout = 0, None
    if row.type in ("spin", "round"):
        # A damaged entry stops no upgrade: the audit names it.
        with suppress(ValueError, LookupError, TypeError):
            entry = orjson.loads(row.payload)
            stake, payout = int(entry["stake"]), int(entry["payout"])
    money = (row.to_house, row.to_cashier, row.to_held)
    return (*row[:5], payout, row.currency or "", stake, *money, False)
