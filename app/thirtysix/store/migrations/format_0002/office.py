"""The back office's tables."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Index, LargeBinary, Text

from thirtysix.store.columns import Name, columns


def upgrade() -> None:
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
    )
    op.create_table(
        "customers",
        *columns(Name, "digest", key=True),
        *columns(BigInteger, "excluded_until?"),
        *columns(Boolean, "frozen"),
    )
    op.create_table(
        "feed_queue",
        *columns(Name, "id", key=True),
        *columns(BigInteger, "created_at"),
        *columns(LargeBinary, "entries"),
    )
    op.create_table(
        "feed",
        *columns(BigInteger, "position", key=True),
        *columns(BigInteger, "created_at"),
        *columns(LargeBinary, "entries"),
    )
    op.create_table(
        "sums",
        *columns(BigInteger, "quarter", key=True),
        *columns(Name, "currency table_id", key=True),
        *columns(Text, "amounts"),
    )
