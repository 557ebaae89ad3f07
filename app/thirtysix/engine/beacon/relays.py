"""Asking drand relays for beacons. None is trusted: only a signature that checks out counts."""

import asyncio
import logging
from collections.abc import Collection, Sequence
from itertools import count
from typing import Literal

import httpx
import orjson

from thirtysix.engine.beacon import metrics
from thirtysix.engine.beacon.clock import BeaconClock
from thirtysix.engine.tasks import standing

log = logging.getLogger(__name__)
# It would log each address, and a paid relay's holds a key.
logging.getLogger("httpx").setLevel(logging.WARNING)

_MOST_BYTES = 4096
# By turns: a request that hangs is soon sent again, and a relay that is only slow gets its time.
_PATIENCE_SECONDS = (3, 6, 12)
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 2
_NOT_YET = (404, 425, 500)


class Relays:
    def __init__(self, urls: Sequence[str], clock: BeaconClock) -> None:
        self._clock = clock
        self._urls = {n: f"{url.rstrip('/')}/{clock.chain.hash}" for n, url in enumerate(urls, 1)}
        # No proxy or redirect: only the hosts that the operator named are called.
        self._client = httpx.AsyncClient(
            headers={"Accept-Encoding": "identity"},
            limits=httpx.Limits(max_connections=None),
            timeout=None,
            trust_env=False,
        )
        self._found: dict[int, asyncio.Future[str]] = {}
        self._searches: dict[int, list[asyncio.Task[None]]] = {}
        self._lookouts: list[asyncio.Task[None]] = []
        self._signs: Collection[int] = ()
        self._ending: set[asyncio.Task[None]] = set()
        self._lying: set[int] = set()

    def follow(self, needed: bool, due: Collection[int], signs: Collection[int]) -> None:
        """Say what is wanted from now on.

        `needed` is whether there is any beacon table or round. `due` are the beacons that rounds
        wait for, and `signs` those that would show that a round's betting is over.
        """
        self._signs = signs
        if needed and not self._lookouts:
            self._lookouts = [standing("beacon lookout", self._look_out(n)) for n in self._urls]
        elif not needed:
            self._end(self._lookouts)
            self._lookouts = []
        for round in self._found.keys() - due:
            del self._found[round]
            self._end(self._searches.pop(round))
        for round in set(due) - self._found.keys():
            found = self._found[round] = asyncio.get_running_loop().create_future()
            # All at once, so that a relay which hangs holds up no other.
            self._searches[round] = [
                standing("beacon search", self._search(n, round, found)) for n in self._urls
            ]

    async def signature(self, round: int, seconds: float) -> str | None:
        """That of a beacon which is due, if it comes within that time."""
        if (found := self._found.get(round)) is None:
            return None
        await asyncio.wait([found], timeout=seconds)
        return found.result() if found.done() else None

    async def close(self) -> None:
        self.follow(False, (), ())
        await asyncio.gather(*self._ending, return_exceptions=True)
        await self._client.aclose()

    def _end(self, tasks: list[asyncio.Task[None]]) -> None:
        for task in tasks:
            task.cancel()
            self._ending.add(task)
            task.add_done_callback(self._ending.discard)

    async def _search(self, relay: int, round: int, found: asyncio.Future[str]) -> None:
        for attempt in count():
            signature = await self._ask(relay, round, attempt)
            if signature and not found.done():
                found.set_result(signature)
            await asyncio.wait([found], timeout=min(_FIRST_PAUSE * (1 + attempt), _LONGEST_PAUSE))
            if found.done():
                return

    async def _look_out(self, relay: int) -> None:
        for attempt in count():
            if not await self._ask(relay, "latest", attempt):
                unseen = [round for round in self._signs if round > self._clock.newest]
                if unseen:
                    await self._ask(relay, min(unseen), 0)
            await asyncio.sleep(min(self._clock.chain.period, 3))

    async def _ask(self, relay: int, round: int | Literal["latest"], attempt: int) -> str | None:
        signature = None
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS[attempt % len(_PATIENCE_SECONDS)]):
                status, body = await self._get(f"{self._urls[relay]}/public/{round}")
        except Exception:  # of any kind: nothing that a relay does may end this process
            outcome = "failed"
        else:
            if status == 200:
                signature = self._checked(body, round)
                outcome = "beacon" if signature else "false"
            else:
                outcome = "absent" if status in _NOT_YET else "failed"
        metrics.REQUESTS.labels(relay, outcome).inc()
        if outcome == "false" and relay not in self._lying:
            self._lying.add(relay)
            log.warning("a relay gave a false beacon", extra={"relay": relay, "beacon": round})
        return signature

    async def _get(self, url: str) -> tuple[int, bytes]:
        body = b""
        async with self._client.stream("GET", url) as response:
            async for chunk in response.aiter_raw():
                if len(body := body + chunk) > _MOST_BYTES:
                    return response.status_code, b""
        return response.status_code, body

    def _checked(self, body: bytes, asked: int | Literal["latest"]) -> str | None:
        try:
            beacon = orjson.loads(body)
            round = beacon["round"] if asked == "latest" else asked
            signature = beacon["signature"]
        except (ValueError, TypeError, KeyError):
            return None
        if type(round) is not int or not isinstance(signature, str):
            return None
        if not self._clock.chain.signed(round, signature):
            return None
        self._clock.saw(round, as_latest=asked == "latest")
        return signature
