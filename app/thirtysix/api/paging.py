"""Lists, a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Query, Response

from thirtysix.api.context import json
from thirtysix.rules.bets import MAX_MONEY

_Row = TypeVar("_Row")


@dataclass(frozen=True)
class Paging:
    """A cursor is the last number seen. It starts with "a" where the list runs oldest first."""

    limit: int
    cursor: str | None

    @property
    def ascending(self) -> bool:
        return self.cursor is not None and self.cursor.startswith("a")

    @property
    def beyond(self) -> int:
        return MAX_MONEY if self.cursor is None else int(self.cursor.removeprefix("a"))

    @property
    def fetch(self) -> int:
        """One row more than a page shows whether another follows."""
        return self.limit + 1

    def page(
        self,
        rows: Sequence[_Row],
        number: Callable[[_Row], int],
        shown: Callable[[_Row], object],
        cut_short: bool = False,
    ) -> Response:
        cursor = None
        if cut_short or len(rows) > self.limit:
            cursor = f"{'a' if self.ascending else ''}{number(rows[: self.limit][-1])}"
        return json({"items": [shown(row) for row in rows[: self.limit]], "next": cursor})


async def _paging(
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
    cursor: Annotated[
        str | None, Query(pattern="^a?[0-9]{1,16}$", description="`next` from the page before.")
    ] = None,
) -> Paging:
    return Paging(limit, cursor)


Paged = Annotated[Paging, Depends(_paging)]


def whole(items: Sequence[object], headers: dict[str, str] | None = None) -> Response:
    return json({"items": items, "next": None}, headers=headers)
