"""Reading the manual's examples and tables, to test them."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.harness.needs import ROOT
from tests.harness.server import environment


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def blocks(text, language):
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)


def table(text, heading):
    """The table whose first heading this is, as {first cell: the other cells}."""
    body = re.search(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", text, re.MULTILINE)[1]
    rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in body.splitlines())
    return {first: others for first, *others in rows}


def run_shell(script, folder, **variables):
    """What it prints, with this environment's `thirtysix` on the path."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = environment() | variables | {"PATH": path}
    return subprocess.check_output(["bash", "-e", "-c", script], cwd=folder, env=env, text=True)
