"""The wallet's metrics. Each replica reads the gauges from the store, so take their maximum."""

from prometheus_client import Counter, Gauge, Histogram

ATTEMPTS = Counter("thirtysix_wallet_attempts", "Requests to the wallet.", ["kind", "outcome"])
SECONDS = Histogram(
    "thirtysix_wallet_seconds",
    "Time that a request to the wallet took.",
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10),
)
CALLS = Gauge(
    "thirtysix_wallet_calls",
    "Calls that are pending, owed or under review.",
    ["state"],
    multiprocess_mode="livemax",
)
OLDEST_OWED = Gauge(
    "thirtysix_wallet_oldest_owed_seconds",
    "Age of the oldest owed call.",
    multiprocess_mode="livemax",
)
