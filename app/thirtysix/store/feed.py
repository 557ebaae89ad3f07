"""The store-wide order of entries."""

from collections.abc import Sequence

from thirtysix.store.database import Session
from thirtysix.store.journal import NewEntry


async def enqueue(session: Session, new: Sequence[NewEntry]) -> None:
    """Called with each group of entries that is appended, in their commit."""
