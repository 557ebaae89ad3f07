"""The seamless wallet's tables."""

from alembic import op
from sqlalchemy import BigInteger, Index, LargeBinary, Text

from thirtysix.store.columns import Name, columns, where


def upgrade() -> None:
    op.create_table(
        "wallet_calls",
        *columns(Name, "id", key=True),
        *columns(Name, "round_id player kind state"),
        *columns(Text, "currency"),
        *columns(BigInteger, "amount attempts created_at due_at?"),
        *columns(LargeBinary, "body"),
        Index("wallet_calls_due", "due_at", **where("due_at IS NOT NULL")),
    )
