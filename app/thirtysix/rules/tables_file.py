"""Reading an operator's tables file."""

import re
import tomllib
from difflib import get_close_matches

import webencodings
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from thirtysix.rules.refusals import quoted
from thirtysix.rules.tables import TABLE_ID, Table


class BadTablesFile(ValueError):
    """The message names the table and the setting, or the line."""


def read_tables(content: bytes) -> dict[str, Table]:
    """The tables of a TOML file, in the file's order."""
    document = _document(_text(content))
    if stray := [name for name in document if name != "tables"]:
        raise BadTablesFile(f"{quoted(stray[0])} is unknown: settings go under [tables.NAME]")
    sections = document.get("tables")
    if not isinstance(sections, dict) or not sections:
        raise BadTablesFile("there is no table: start one with a line like [tables.european]")
    tables = {name: _table(name, settings) for name, settings in sections.items()}
    first_in: dict[str, str] = {}
    for name, table in tables.items():
        first = first_in.setdefault(table.currency, name)
        if table.decimals != tables[first].decimals:
            raise BadTablesFile(
                f"table {name}: decimals: {table.decimals} differs from the "
                f"{tables[first].decimals} of table {first}, which is also in {table.currency}"
            )
    return tables


def _text(content: bytes) -> str:
    text, _ = webencodings.decode(content, webencodings.UTF8)
    return re.sub(r"\r+\n?", "\n", text).replace("\N{NO-BREAK SPACE}", " ")


def _document(text: str) -> dict[str, object]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise BadTablesFile("not valid TOML: it is nested too deeply") from None
    except ValueError as error:
        lines = text.split("\n")
        found = re.search(r"at line (\d+)", str(error))
        before = lines[: int(found[1])] if found else text.rstrip().split("\n")
        names = re.findall(r"^\s*\[tables\.([\w-]+)", "\n".join(before), re.MULTILINE)
        where = f"table {names[-1]}: " if names else ""
        hint = "; use straight quotes" if re.search("[“”‘’]", before[-1]) else ""
        raise BadTablesFile(
            f"{where}{quoted(before[-1].strip())} is not valid TOML: {error}{hint}"
        ) from None


def _table(name: str, settings: object) -> Table:
    if not re.fullmatch(TABLE_ID, name):
        raise BadTablesFile(
            f"table {quoted(name)}: a name is 1 to 64 of A-Z a-z 0-9 _ . - "
            "and starts with a letter or digit"
        )
    if not isinstance(settings, dict):
        raise BadTablesFile(f"{name} is not in a table: settings go under [tables.NAME]")
    try:
        return Table.model_validate(settings)
    except ValidationError as error:
        lines = [f"table {name}: {_explained(fault)}" for fault in error.errors()]
        raise BadTablesFile("\n".join(lines)) from None


def _explained(fault: ErrorDetails) -> str:
    setting = ".".join(map(str, fault["loc"]))
    if not setting:
        return fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        close = get_close_matches(setting.lower(), Table.model_fields, 1)
        advice = f"did you mean {close[0]}?" if close else f"use {', '.join(Table.model_fields)}"
        return f"{quoted(setting)} is not a setting; {advice}"
    rule = fault["msg"].replace("Input should", "it should")
    if setting == "currency":
        rule = 'it should be a code in capitals, such as "EUR"'
    elif fault["type"] == "int_type" and setting.startswith(("min_", "max_")):
        rule = "it should be a whole number of minor units without quotes, such as 1000 for 10.00"
    return f"{setting}: {fault['input']!a} will not do: {rule}"
