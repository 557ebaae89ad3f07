"""How a command ends on a user's mistake: a message and exit status 2, with no traceback."""

from typing import Any, NoReturn

import typer
from typer.core import TyperGroup

from thirtysix.ops.failure import Failure


def fail(message: str) -> NoReturn:
    typer.echo(f"thirtysix: {message}", err=True)
    raise typer.Exit(2)


class Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Failure as failure:
            fail(str(failure))
