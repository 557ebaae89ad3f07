"""The seamless wallet's tables."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Index, LargeBinary, Text

from thirtysix.store.columns import Name, columns, where


def upgrade() -> None:
    op.create_table(
        "wallet_calls",
        *columns(Name, "id", key=True),
        *columns(Name, "player kind state"),
        *columns(Text, "table_id currency"),
        *columns(BigInteger, "decimals amount attempts created_at due_at?"),
        *columns(Boolean, "payable doubted"),
        *columns(Text, "session_id? error?"),
        *columns(LargeBinary, "body?"),
        Index("wallet_calls_by_player", "player", "id"),
        Index("wallet_calls_by_state", "state", "id", **where("state != 'done'")),
        Index("wallet_calls_pending", "player", unique=True, **where("state = 'pending'")),
        Index("wallet_calls_due", "due_at", **where("state = 'owed'")),
    )
    op.create_table(
        "wallet_slips",
        *columns(Name, "slip", key=True),
        *columns(Text, "wager session_id?"),
        *columns(BigInteger, "decimals"),
        *columns(Boolean, "doubted"),
    )
    op.create_table(
        "wallet_sessions",
        *columns(Name, "player", key=True),
        *columns(Text, "table_id session_id?"),
    )
