"""Metrics of beacon tables."""

from prometheus_client import Counter, Gauge

WAIT = Gauge(
    "thirtysix_beacon_wait_seconds",
    "How long past its time the beacon of a table's round is.",
    ["table"],
    multiprocess_mode="livemax",
)
REQUESTS = Counter("thirtysix_beacon_requests", "Requests to relays.", ["relay", "outcome"])
