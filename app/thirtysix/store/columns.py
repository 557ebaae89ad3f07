"""Short ways to declare columns. Migrations use them too, so they never change."""

from typing import Any

from sqlalchemy import (
    Column,
    Text,
    text,
)
from sqlalchemy.types import TypeEngine

# Byte order: it is quicker than a locale's, and the same in both databases.
Name = Text().with_variant(Text(collation="C"), "postgresql")


def columns(
    type_: type[TypeEngine[Any]] | TypeEngine[Any], names: str, key: bool = False
) -> list[Column[Any]]:
    """A name that ends in ? may be null."""
    return [
        Column(n.rstrip("?"), type_, nullable=n.endswith("?"), primary_key=key, autoincrement=False)
        for n in names.split()
    ]


def where(condition: str) -> dict[str, Any]:
    return {"sqlite_where": text(condition), "postgresql_where": text(condition)}
