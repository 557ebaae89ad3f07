"""The back office: staff, their actions, customers, the feed and its sums."""

from sqlalchemy import BigInteger, Boolean, Index, Integer, LargeBinary, Table, Text

from thirtysix.store.columns import Name, columns, where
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
    Index("actions_by_sender", "sent_by", "at", "id"),
    Index("actions_by_action", "action", "at", "id"),
    Index("actions_by_player", "player", "at", "id", **where("player IS NOT NULL")),
)

# Only customers who are excluded or frozen, by a digest, so that this outlives the id's erasure.
customers = Table(
    "customers",
    metadata,
    *columns(Name, "digest", key=True),
    *columns(BigInteger, "excluded_until?"),
    *columns(Boolean, "frozen"),
)

# Each commit leaves a row here. One sequencer moves them to `feed`, and adds them to the sums.
feed_queue = Table(
    "feed_queue",
    metadata,
    *columns(BigInteger, "turn", key=True),
    *columns(Name, "id", key=True),
    *columns(BigInteger, "size"),
    *columns(LargeBinary, "entries"),
)

# A row for each entry, numbered from 1 with no gap, with what a reader can filter by.
feed = Table(
    "feed",
    metadata,
    *columns(BigInteger().with_variant(Integer(), "sqlite"), "position", key=True),
    *columns(Name, "player type table_id?"),
    *columns(BigInteger, "seq created_at payout?"),
)

# By the quarter hour, at which every time zone's day starts. Money is text: it can pass 64 bits.
sums = Table(
    "sums",
    metadata,
    *columns(BigInteger, "quarter", key=True),
    *columns(Name, "currency table_id", key=True),  # the cashier's is the empty name
    *columns(Text, "amounts"),
)

# What players were owed as each quarter hour ended, and where its entries lie in the feed.
closings = Table(
    "closings",
    metadata,
    *columns(Name, "currency", key=True),
    *columns(BigInteger, "quarter", key=True),
    *columns(Text, "owed in_play"),
    *columns(BigInteger, "first_position last_position"),
    Index("closings_by_quarter", "quarter"),
)
