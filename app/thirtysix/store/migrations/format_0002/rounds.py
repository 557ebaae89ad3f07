"""Beacon rounds, and what a repair needs to know of rounds and seats."""

from alembic import op
from sqlalchemy import BigInteger, Text

from thirtysix.store.columns import Name, columns


def upgrade() -> None:
    for column in (
        *columns(Text, "beacon_chain? beacon_signature? seal?"),
        *columns(BigInteger, "beacon_round? beacon_time? decided_at?"),
        *columns(Text, "void_for?"),
    ):
        op.add_column("rounds", column)
    op.add_column("seats", *columns(BigInteger, "checksum?"))
    op.create_table(
        "sealed_slips",
        *columns(Name, "table_id", key=True),
        *columns(BigInteger, "round", key=True),
        *columns(Name, "receipt_hash", key=True),
    )
