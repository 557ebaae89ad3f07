"""Signing keys, currencies, and what players and entries gain. No entry is rewritten."""

from collections import Counter
from contextlib import suppress

import orjson
from alembic import op
from sqlalchemy import BigInteger, Boolean, LargeBinary, Text, text

from thirtysix.store.columns import Name, columns, where


def upgrade() -> None:
    added = {
        "store": [
            *columns(Boolean, "paused? tables_managed? rewound? retired?"),
            *columns(BigInteger, "reseeded_at?"),
        ],
        "players": [
            *columns(Text, "last_bet_in?"),
            *columns(Name, "customer?"),
            *columns(Boolean, "frozen? seamless?"),
            *columns(BigInteger, "in_play? checksum?"),
        ],
        "entries": [*columns(BigInteger, "signing_key?"), *columns(Name, "sent_by?")],
    }
    for table, new in added.items():
        for column in new:
            op.add_column(table, column)
    with_customer = where("customer IS NOT NULL")
    op.create_index(
        "players_by_customer", "players", ["customer", "currency"], unique=True, **with_customer
    )
    op.create_index("entries_by_type", "entries", ["player", "type", "seq"])
    op.create_table(
        "signing_keys",
        *columns(BigInteger, "number", key=True),
        *columns(LargeBinary, "public_key"),
        *columns(Text, "succession?"),
    )
    op.create_table(
        "currencies", *columns(Name, "code", key=True), *columns(BigInteger, "decimals")
    )
    op.create_table("writers", *columns(Name, "id", key=True), *columns(BigInteger, "commits"))
    op.create_table(
        "set_aside",
        *columns(Name, "kind name", key=True),
        *columns(BigInteger, "since"),
        *columns(Text, "cause"),
    )
    op.execute("INSERT INTO signing_keys (number, public_key) SELECT 1, public_key FROM store")
    _record_decimals()
    _add_up_stakes()


def _record_decimals() -> None:
    # Tables in play come last, and so override removed ones.
    stored = op.get_bind().execute(
        text("SELECT settings FROM game_tables ORDER BY position IS NOT NULL")
    )
    decimals = {}
    for (settings,) in stored:
        with suppress(ValueError, LookupError, TypeError):
            table = orjson.loads(settings)
            decimals[table["currency"]] = table["decimals"]
    for code, count in decimals.items():
        insert = text("INSERT INTO currencies VALUES (:code, :count)")
        op.get_bind().execute(insert, {"code": code, "count": count})


def _add_up_stakes() -> None:
    """A damaged row stops no upgrade: its player is set aside when they next play."""
    connection, in_play = op.get_bind(), Counter[str]()
    for player, slips in connection.execute(text("SELECT player, slips FROM seats")):
        with suppress(ValueError, LookupError, TypeError):
            in_play[player] += sum(slip["stake"] for slip in orjson.loads(slips))
    for player, held in connection.execute(text("SELECT id, held FROM players WHERE held <> ''")):
        with suppress(ValueError, LookupError, TypeError):
            in_play[player] += sum(stake for *_, stake in orjson.loads(held))
    if in_play:
        rows = [{"id": player, "stakes": stakes} for player, stakes in in_play.items()]
        connection.execute(text("UPDATE players SET in_play = :stakes WHERE id = :id"), rows)
