"""The back office, the seamless wallet, beacon rounds, and more than one signing key."""

from thirtysix.store.migrations.format_0002 import journal, office, rounds, wallet

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for part in (journal, rounds, wallet, office):
        part.upgrade()
