"""A token bucket for each address, on the routes that need no credentials."""

from collections import OrderedDict
from ipaddress import IPv6Address, IPv6Network
from math import ceil

from thirtysix.rules.refusals import Code, Refusal

MAX_ADDRESSES = 50_000


class RateLimit:
    def __init__(self, per_second: float) -> None:
        self._rate = per_second
        self._burst = max(10 * per_second, 1)
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def take(self, address: str, now: float) -> None:
        if not self._rate:
            return
        who = subscriber(address)
        tokens, then = self._buckets.pop(who, (self._burst, now))
        tokens = min(self._burst, tokens + (now - then) * self._rate)
        self._buckets[who] = (tokens - 1 if tokens >= 1 else tokens, now)
        if len(self._buckets) > MAX_ADDRESSES:
            self._buckets.popitem(last=False)
        if tokens < 1:
            detail = f"this address may send {self._rate:g} requests a second without a token"
            raise Refusal(Code.RATE_LIMITED, detail, retry_after=ceil((1 - tokens) / self._rate))


def subscriber(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to pick addresses from."""
    if ":" not in address:
        return address[:64]
    try:
        parsed = IPv6Address(address)
    except ValueError:
        return address[:64]
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
