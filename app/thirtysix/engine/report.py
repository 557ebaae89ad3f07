"""The operator's report on a table, worked out from the journal while play goes on."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable

import orjson

from thirtysix.house.entries import rfc3339
from thirtysix.house.returns import Returns
from thirtysix.store import periods
from thirtysix.store.database import Session, Unavailable


async def table_report(
    reader: Session, table: str, start: int, end: int, unwanted: Callable[[], Awaitable[bool]]
) -> dict[str, object]:
    """Entries never change, so this needs no lock. It gives up once it is `unwanted`."""
    by_currency: dict[str, Returns] = defaultdict(Returns)
    began = time.thread_time()
    async for payloads in periods.play(reader, table, start, end):
        for entry in map(orjson.loads, payloads):
            by_currency[entry["currency"]].add(entry)
        for returns in by_currency.values():
            returns.finish_rounds(but_latest=True)
        # Rest as long as the step took, so that spins keep at least half of the process.
        await asyncio.sleep(time.thread_time() - began)
        if await unwanted():
            raise Unavailable("the report was cut short")
        began = time.thread_time()
    return {
        "table": table,
        "from": rfc3339(start),
        "to": rfc3339(end),
        "currencies": [
            {"currency": currency, **by_currency[currency].shown()}
            for currency in sorted(by_currency)
        ],
    }
