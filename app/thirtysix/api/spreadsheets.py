"""Lists as CSV, in which no user's text can become a formula."""

import csv
import io
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Sequence
from typing import Annotated, Any, Literal

from fastapi import Query
from fastapi.responses import StreamingResponse

Format = Annotated[Literal["json", "csv"], Query()]
# A route's `responses`.
ALSO_CSV: dict[int | str, dict[str, Any]] = {
    200: {"content": {"text/csv": {"schema": {"type": "string"}}}}
}

_FORMULA_STARTS = tuple("=+-@\N{FULLWIDTH EQUALS SIGN}\N{FULLWIDTH PLUS SIGN}")
_FORMULA_STARTS += tuple("\N{FULLWIDTH HYPHEN-MINUS}\N{FULLWIDTH COMMERCIAL AT}")


def csv_response(
    name: str, columns: Sequence[str], steps: AsyncIterable[Iterable[Sequence[object]]]
) -> StreamingResponse:
    """Each step is some rows. If one fails the connection is cut, so no part passes for all."""

    async def chunks() -> AsyncIterator[str]:
        yield _lines([columns])
        async for rows in steps:
            yield _lines(rows)

    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return StreamingResponse(chunks(), media_type="text/csv", headers=headers)


def _lines(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(c) if isinstance(c, str) else c for c in r] for r in rows)
    return text.getvalue()


def _as_text(cell: str) -> str:
    # Text that starts with the mark gets one too, so that a program can always take one off.
    risky = cell.startswith(("'", "\t", "\r", "\n")) or cell.lstrip().startswith(_FORMULA_STARTS)
    return "'" + cell if risky else cell
