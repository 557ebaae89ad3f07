"""A user's mistake, which a command reports with a message and no traceback."""

from pathlib import Path

import webencodings

LARGEST_FILE = 4 * 2**20


class Failure(Exception):
    """The message says what to do."""


def read_file(path: Path) -> bytes:
    """For the small files that configure a command."""
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}") from None
    if len(content) > LARGEST_FILE:
        raise Failure(f"cannot read {path}: it is larger than 4 MiB")
    return content


def read_text(path: Path) -> str:
    text: str = webencodings.decode(read_file(path), webencodings.UTF8)[0]
    return text
