"""`thirtysix tables apply` and `export`."""

import typer

tables = typer.Typer(help="Change or print the tables in play.", no_args_is_help=True)
