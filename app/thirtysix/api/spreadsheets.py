"""Lists as CSV, in which no user's text can become a formula."""

import csv
import io
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Sequence
from typing import Annotated, Any, Literal, TypeVar

from fastapi import Query

from thirtysix.api.http.streamed import Streamed, used_up

_Item = TypeVar("_Item")
Format = Annotated[Literal["json", "csv"], Query()]
# A route's `responses`.
ALSO_CSV: dict[int | str, dict[str, Any]] = {
    200: {"content": {"text/csv": {"schema": {"type": "string"}}}}
}

_FORMULA_STARTS = tuple("=+-@\N{FULLWIDTH EQUALS SIGN}\N{FULLWIDTH PLUS SIGN}")
_FORMULA_STARTS += tuple("\N{FULLWIDTH HYPHEN-MINUS}\N{FULLWIDTH COMMERCIAL AT}")


def csv_response(
    name: str,
    columns: Sequence[str],
    steps: AsyncIterable[list[_Item]],
    row: Callable[[_Item], Iterable[object]],
) -> Streamed:
    """If a step fails the connection is cut, so no part passes for all."""

    async def chunks() -> AsyncIterator[bytes]:
        yield _lines([columns])
        async for step in steps:
            yield used_up(step, lambda items: _lines(map(row, items)))

    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return Streamed(chunks(), media_type="text/csv", headers=headers)


def _lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(c) if isinstance(c, str) else c for c in r] for r in rows)
    return text.getvalue().encode()


def _as_text(cell: str) -> str:
    # Text that starts with the mark gets one too, so that a program can always take one off.
    risky = cell.startswith(("'", "\t", "\r", "\n")) or cell.lstrip().startswith(_FORMULA_STARTS)
    return "'" + cell if risky else cell
