"""The tables as the latest migration leaves them. Times are epoch milliseconds."""

from thirtysix.store.schema import office, rounds, wallet
from thirtysix.store.schema.journal import metadata

__all__ = ["metadata", "office", "rounds", "wallet"]
