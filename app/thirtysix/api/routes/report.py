"""The operator's report on a table."""

import json
import re
from datetime import datetime
from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import BeforeValidator

from thirtysix.api.auth import Access, open_to
from thirtysix.api.context import Engine
from thirtysix.api.guarded_route import router
from thirtysix.api.requests.fields import read_moment
from thirtysix.api.routes.rounds import AnyTable
from thirtysix.engine.table_report import table_report
from thirtysix.house.entries import epoch_ms
from thirtysix.replies import Report
from thirtysix.rules.refusals import Fault, InvalidRequest

routes = router("operations")


def _moment_or_day(text: str) -> datetime:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        text += "T00:00:00Z"
    # A zone's + that was not escaped arrives as a space.
    return read_moment(re.sub(r" (?=\d\d:\d\d$)", "+", text))


_Bound = Annotated[datetime | None, BeforeValidator(_moment_or_day)]


@routes.get(
    "/v1/tables/{table}/report", response_model=Report, openapi_extra=open_to(Access.VIEWER)
)
async def get_report(
    request: Request,
    table: AnyTable,
    engine: Engine,
    start: Annotated[
        _Bound, Query(alias="from", description="Included. A date alone is its midnight in UTC.")
    ] = None,
    end: Annotated[_Bound, Query(alias="to", description="Not included. At most now.")] = None,
) -> Response:
    """Turnover, payouts, and actual against expected return, for each currency played."""
    if start is not None and end is not None and start > end:
        raise InvalidRequest([Fault("/query/to", "invalid", "it may not be before `from`")])
    since, until = (None if bound is None else epoch_ms(bound) for bound in (start, end))

    async def unwanted() -> bool:
        return engine.draining or await request.is_disconnected()

    report = await table_report(engine.store, table, since, until, unwanted)
    # Sums can pass the 64 bits that orjson writes.
    return Response(json.dumps(report, separators=(",", ":")), media_type="application/json")
