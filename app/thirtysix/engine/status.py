"""What is stuck anywhere in the store, for people and for Prometheus."""

import asyncio
from contextlib import suppress
from typing import get_args

from thirtysix.engine import metrics
from thirtysix.engine.open_store import OpenStore
from thirtysix.house.entries import rfc3339
from thirtysix.rules.refusals import Refusal
from thirtysix.store import set_aside

MOST_LISTED = 100
_MEASURE_SECONDS = 2


async def status(store: OpenStore) -> dict[str, object]:
    await store.load_tables()
    aside = await set_aside.every(store.reader)
    return {
        "rewound": store.table_set.rewound,
        "set_aside": [row._asdict() | {"since": rfc3339(row.since)} for row in aside[:MOST_LISTED]],
        "rounds": [],
    }


async def measure(store: OpenStore) -> None:
    """Bring the gauges up to date. Without the database they keep their values."""
    with suppress(Refusal, TimeoutError):
        async with asyncio.timeout(_MEASURE_SECONDS):
            metrics.REWOUND.set((await store.load_tables()).rewound)
            kinds = [row.kind for row in await set_aside.every(store.reader)]
            for kind in get_args(set_aside.Kind):
                metrics.SET_ASIDE.labels(kind).set(kinds.count(kind))
