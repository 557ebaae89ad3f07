"""The tables as the latest migration leaves them. Times are epoch milliseconds."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Index,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)
from sqlalchemy.types import TypeEngine

metadata = MetaData()

# Byte order: it is quicker than a locale's, and the same in both databases.
Name = Text().with_variant(Text(collation="C"), "postgresql")


def _columns(
    type_: type[TypeEngine[Any]] | TypeEngine[Any], names: str, key: bool = False
) -> list[Column[Any]]:
    """A name that ends in ? may be null."""
    return [
        Column(n.rstrip("?"), type_, nullable=n.endswith("?"), primary_key=key, autoincrement=False)
        for n in names.split()
    ]


def _where(condition: str) -> dict[str, Any]:
    return {"sqlite_where": text(condition), "postgresql_where": text(condition)}


store = Table(
    "store",
    metadata,
    *_columns(BigInteger, "id", key=True),
    *_columns(Boolean, "demo"),
    *_columns(Text, "secret_id"),
    *_columns(LargeBinary, "public_key"),
    *_columns(BigInteger, "floor_version probed_at"),
    CheckConstraint("id = 1", name="one_store"),
)

players = Table(
    "players",
    metadata,
    *_columns(Name, "id", key=True),
    *_columns(Text, "currency token_epoch seed_id next_seed_id client_seed client_seed_source"),
    *_columns(BigInteger, "next_nonce balance reserved seq day day_staked day_lost last_bet_at"),
    *_columns(Text, "prev held? limits?"),
    CheckConstraint("balance >= 0 AND reserved >= 0", name="no_overdraft"),
)

entries = Table(
    "entries",
    metadata,
    *_columns(Name, "player", key=True),
    *_columns(BigInteger, "seq", key=True),
    *_columns(Name, "type table_id? once_key?"),
    *_columns(BigInteger, "created_at to_player to_house to_cashier to_held"),
    *_columns(LargeBinary, "request_hash? signature payload"),
    CheckConstraint("to_player + to_house + to_cashier + to_held = 0", name="balanced"),
    Index("entries_once", "once_key", unique=True, **_where("once_key IS NOT NULL")),
    Index("entries_reveals", "player", "seq", **_where("type IN ('rotation', 'reseed')")),
    Index("entries_by_time", "created_at"),
)

game_tables = Table(
    "game_tables",
    metadata,
    *_columns(Name, "id", key=True),
    *_columns(BigInteger, "position?"),  # null once the table is removed
    *_columns(Boolean, "paused"),
    *_columns(Text, "settings"),
)

chains = Table(
    "chains",
    metadata,
    *_columns(Name, "table_id", key=True),
    *_columns(BigInteger, "number", key=True),
    *_columns(Text, "seed_id commitment"),
    *_columns(BigInteger, "length first_round?"),
    *_columns(Text, "salt? salt_source?"),
)

rounds = Table(
    "rounds",
    metadata,
    *_columns(Name, "table_id", key=True),
    *_columns(BigInteger, "number", key=True),
    *_columns(BigInteger, "chain"),
    *_columns(Text, "settings commitment status"),
    *_columns(Boolean, "started"),
    *_columns(BigInteger, "closes_at?"),
    *_columns(Text, "server_seed? pocket?"),
    Index("rounds_live", "table_id", "number", **_where("status IN ('open', 'closed')")),
)

# A row for each player whom a live round has yet to settle. Settling deletes it.
seats = Table(
    "seats",
    metadata,
    *_columns(Name, "table_id", key=True),
    *_columns(BigInteger, "round", key=True),
    *_columns(Name, "player", key=True),
    *_columns(LargeBinary, "slips"),
)

events = Table(
    "events",
    metadata,
    *_columns(Name, "table_id", key=True),
    *_columns(BigInteger, "id", key=True),
    *_columns(Text, "type data"),
)
