"""Calls to an operator's wallet."""

from sqlalchemy import (
    BigInteger,
    Index,
    LargeBinary,
    Table,
    Text,
)

from thirtysix.store.columns import Name, columns, where
from thirtysix.store.schema.journal import metadata

wallet_calls = Table(
    "wallet_calls",
    metadata,
    *columns(Name, "id", key=True),
    *columns(Name, "round_id player kind state"),
    *columns(Text, "currency"),
    *columns(BigInteger, "amount attempts created_at due_at?"),
    *columns(LargeBinary, "body"),
    Index("wallet_calls_due", "due_at", **where("due_at IS NOT NULL")),
)
