"""The first format: players, their journal, and the tables' rounds."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "chains",
        sa.Column("table_id", NAME, nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("seed_id", sa.Text(), nullable=False),
        sa.Column("commitment", sa.Text(), nullable=False),
        sa.Column("length", sa.BigInteger(), nullable=False),
        sa.Column("first_round", sa.BigInteger(), nullable=True),
        sa.Column("salt", sa.Text(), nullable=True),
        sa.Column("salt_source", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("table_id", "number"),
    )
    op.create_table(
        "entries",
        sa.Column("player", NAME, nullable=False),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sa.Column("type", NAME, nullable=False),
        sa.Column("table_id", NAME, nullable=True),
        sa.Column("once_key", NAME, nullable=True),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("to_player", sa.BigInteger(), nullable=False),
        sa.Column("to_house", sa.BigInteger(), nullable=False),
        sa.Column("to_cashier", sa.BigInteger(), nullable=False),
        sa.Column("to_held", sa.BigInteger(), nullable=False),
        sa.Column("request_hash", sa.LargeBinary(), nullable=True),
        sa.Column("signature", sa.LargeBinary(), nullable=False),
        sa.Column("payload", sa.LargeBinary(), nullable=False),
        sa.CheckConstraint("to_player + to_house + to_cashier + to_held = 0", name="balanced"),
        sa.PrimaryKeyConstraint("player", "seq"),
    )
    op.create_index("entries_by_time", "entries", ["created_at"], unique=False)
    op.create_index(
        "entries_once",
        "entries",
        ["once_key"],
        unique=True,
        sqlite_where=sa.text("once_key IS NOT NULL"),
        postgresql_where=sa.text("once_key IS NOT NULL"),
    )
    op.create_index(
        "entries_reveals",
        "entries",
        ["player", "seq"],
        unique=False,
        sqlite_where=sa.text("type IN ('rotation', 'reseed')"),
        postgresql_where=sa.text("type IN ('rotation', 'reseed')"),
    )
    op.create_table(
        "events",
        sa.Column("table_id", NAME, nullable=False),
        sa.Column("id", sa.BigInteger(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("data", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("table_id", "id"),
    )
    op.create_table(
        "game_tables",
        sa.Column("id", NAME, nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=True),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.Column("settings", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "players",
        sa.Column("id", NAME, nullable=False),
        sa.Column("currency", sa.Text(), nullable=False),
        sa.Column("token_epoch", sa.Text(), nullable=False),
        sa.Column("seed_id", sa.Text(), nullable=False),
        sa.Column("next_seed_id", sa.Text(), nullable=False),
        sa.Column("client_seed", sa.Text(), nullable=False),
        sa.Column("client_seed_source", sa.Text(), nullable=False),
        sa.Column("next_nonce", sa.BigInteger(), nullable=False),
        sa.Column("balance", sa.BigInteger(), nullable=False),
        sa.Column("reserved", sa.BigInteger(), nullable=False),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sa.Column("day", sa.BigInteger(), nullable=False),
        sa.Column("day_staked", sa.BigInteger(), nullable=False),
        sa.Column("day_lost", sa.BigInteger(), nullable=False),
        sa.Column("last_bet_at", sa.BigInteger(), nullable=False),
        sa.Column("prev", sa.Text(), nullable=False),
        sa.Column("held", sa.Text(), nullable=True),
        sa.Column("limits", sa.Text(), nullable=True),
        sa.CheckConstraint("balance >= 0 AND reserved >= 0", name="no_overdraft"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "rounds",
        sa.Column("table_id", NAME, nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("chain", sa.BigInteger(), nullable=False),
        sa.Column("settings", sa.Text(), nullable=False),
        sa.Column("commitment", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("started", sa.Boolean(), nullable=False),
        sa.Column("closes_at", sa.BigInteger(), nullable=True),
        sa.Column("server_seed", sa.Text(), nullable=True),
        sa.Column("pocket", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("table_id", "number"),
    )
    op.create_index(
        "rounds_live",
        "rounds",
        ["table_id", "number"],
        unique=False,
        sqlite_where=sa.text("status IN ('open', 'closed')"),
        postgresql_where=sa.text("status IN ('open', 'closed')"),
    )
    op.create_table(
        "seats",
        sa.Column("table_id", NAME, nullable=False),
        sa.Column("round", sa.BigInteger(), nullable=False),
        sa.Column("player", NAME, nullable=False),
        sa.Column("slips", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("table_id", "round", "player"),
    )
    op.create_table(
        "store",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("demo", sa.Boolean(), nullable=False),
        sa.Column("secret_id", sa.Text(), nullable=False),
        sa.Column("public_key", sa.LargeBinary(), nullable=False),
        sa.Column("floor_version", sa.BigInteger(), nullable=False),
        sa.Column("probed_at", sa.BigInteger(), nullable=False),
        sa.CheckConstraint("id = 1", name="one_store"),
        sa.PrimaryKeyConstraint("id"),
    )
    if op.get_bind().dialect.name == "postgresql":
        # Room on each page lets a balance change in place, with no index update.
        op.execute("ALTER TABLE players SET (fillfactor = 50)")
