"""A user's mistake, which a command reports with a message and no traceback."""

from pathlib import Path

import webencodings


class Failure(Exception):
    """The message says what to do."""


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}") from None


def read_text(path: Path) -> str:
    text: str = webencodings.decode(read_file(path), webencodings.UTF8)[0]
    return text
