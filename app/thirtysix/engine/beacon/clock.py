"""The beacon chain as a second clock: once a beacon has been seen, its time has come."""

import time
from functools import cache
from pathlib import Path

import webencodings

from thirtysix.engine.options import Options
from thirtysix.house.rounds import BEACON_MISTIMED_MS, Beacon, Round
from thirtysix.receipts.beacons import QUICKNET, BeaconChain
from thirtysix.receipts.flaws import Unreadable
from thirtysix.store.database import StoreError

_MOST_INFO_BYTES = 65_536
_FRESH_SECONDS = 60


class BeaconClock:
    def __init__(self, chain: BeaconChain) -> None:
        self.chain = chain
        self.newest = 0  # the highest beacon that is known to exist
        self._offset: float | None = None  # the least by which true time is past the monotonic
        self._latest = 0  # the highest that a relay has called its latest
        self._advanced_at: float | None = None

    def saw(self, round: int, as_latest: bool = False) -> None:
        """Only for a beacon whose signature has been checked."""
        moment = time.monotonic()
        if round > self.newest:
            self.newest, self._offset = round, self.chain.time_of(round) - moment
        if as_latest and round > self._latest:
            self._advanced_at = moment if self._latest else None
            self._latest = round

    def at_least(self, now: int) -> int:
        """`now`, or later if the beacons show that the clock which gave it is slow."""
        if self._offset is None:
            return now
        return max(now, round(1000 * (time.monotonic() + self._offset)))

    def time_for(self, round: Round, now: int) -> int:
        return self.at_least(now) if round.beacon and round.beacon.chain == self.chain.hash else now

    def could_name(self, beacon: Beacon) -> bool:
        ours = beacon.chain == self.chain.hash
        return not ours or beacon.time == 1000 * self.chain.time_of(beacon.round)

    def is_far_behind(self, now: int) -> bool:
        """Whether beacons keep coming, each long before the time that `now` claims."""
        return (
            self._advanced_at is not None
            and time.monotonic() - self._advanced_at < _FRESH_SECONDS
            and now - 1000 * self.chain.time_of(self.newest) > BEACON_MISTIMED_MS
        )


def clock_of(options: Options) -> BeaconClock:
    """One for the whole process: that a beacon exists is true for every part of it."""
    return _clock(options.beacon_chain)


def trusted_chains(options: Options) -> tuple[BeaconChain, ...]:
    return QUICKNET, clock_of(options).chain


@cache
def _clock(path: Path | None) -> BeaconClock:
    if path is None:
        return BeaconClock(QUICKNET)
    try:
        with path.open("rb") as file:
            text, _ = webencodings.decode(file.read(_MOST_INFO_BYTES), webencodings.UTF8)
        return BeaconClock(BeaconChain.read(text))
    except (OSError, Unreadable) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StoreError(
            f"THIRTYSIX_BEACON_CHAIN: {path}: {cause}. Save a relay's /info there, or leave the "
            "setting out to use quicknet"
        ) from None
