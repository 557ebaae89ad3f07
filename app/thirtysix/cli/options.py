"""Flags that several commands share. None means "see the setting"."""

from pathlib import Path
from typing import Annotated

from typer import Option

Data = Annotated[
    Path | None, Option(metavar="DIR", help="The folder of the SQLite store and its secrets.")
]
DatabaseUrl = Annotated[
    str | None, Option(metavar="URL", help="A postgresql:// URL, to use instead of SQLite.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
