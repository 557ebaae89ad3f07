"""The back office: staff, their actions, customers, the feed and its sums."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Index,
    LargeBinary,
    Table,
    Text,
)

from thirtysix.store.columns import Name, columns
from thirtysix.store.schema.journal import metadata

credentials = Table(
    "credentials",
    metadata,
    *columns(Name, "id", key=True),
    *columns(Name, "name role token_hash"),
    *columns(BigInteger, "created_at expires_at? revoked_at?"),
    Index("credentials_by_hash", "token_hash", unique=True),
)

actions = Table(
    "actions",
    metadata,
    *columns(BigInteger, "at", key=True),
    *columns(Name, "id", key=True),
    *columns(Name, "sent_by action player? table_id?"),
    *columns(Text, "reason? before? after?"),
)

# By a digest of the customer's id, so that an exclusion outlives the id's erasure.
customers = Table(
    "customers",
    metadata,
    *columns(Name, "digest", key=True),
    *columns(BigInteger, "excluded_until?"),
    *columns(Boolean, "frozen"),
)

# Each commit leaves a row here. One sequencer moves them to `feed`, and adds them to `sums`.
feed_queue = Table(
    "feed_queue",
    metadata,
    *columns(Name, "id", key=True),
    *columns(BigInteger, "created_at"),
    *columns(LargeBinary, "entries"),
)

feed = Table(
    "feed",
    metadata,
    *columns(BigInteger, "position", key=True),
    *columns(BigInteger, "created_at"),
    *columns(LargeBinary, "entries"),
)

# By the quarter hour, at which every time zone's day starts.
sums = Table(
    "sums",
    metadata,
    *columns(BigInteger, "quarter", key=True),
    *columns(Name, "currency table_id", key=True),
    *columns(Text, "amounts"),
)
