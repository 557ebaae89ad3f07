"""Numbering committed entries for the feed, and adding them to the daily sums."""

from thirtysix.engine.open_store import OpenStore


class Sequencer:
    def __init__(self, store: OpenStore) -> None:
        self._store = store

    async def stop(self) -> None:
        pass
