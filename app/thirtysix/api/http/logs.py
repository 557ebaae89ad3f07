"""Logs as JSON lines on standard error. No header, query, body or seed is ever put in one."""

import asyncio
import logging
import sys
from contextlib import suppress
from datetime import UTC, datetime

import orjson

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "color_message"}
_OPTIONS = orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z
# A pipe keeps writes of up to 4096 bytes whole, so workers' lines never mix.
_FLUSH_BYTES = 3500
_FLUSH_SECONDS = 0.1


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **{name: value for name, value in vars(record).items() if name not in _STANDARD},
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return orjson.dumps(line, default=repr, option=orjson.OPT_UTC_Z).decode()


def configure_logging(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(level=level.upper(), handlers=[handler], force=True)
    logging.captureWarnings(True)
    for chatty in ("alembic", "uvicorn"):
        logging.getLogger(chatty).setLevel(max(logging.WARNING, logging.root.level))


class RequestLog:
    """A line for each request, written in blocks: `logging` would cost as much as the signature."""

    def __init__(self) -> None:
        self.enabled = logging.root.isEnabledFor(logging.INFO)
        self._pending = bytearray()

    def add(
        self, request_id: str, operation: str, status: int, seconds: float, client: str
    ) -> None:
        if not self._pending:
            asyncio.get_running_loop().call_later(_FLUSH_SECONDS, self.flush)
        line = {
            "time": datetime.now(UTC),
            "level": "info",
            "message": "request",
            "request_id": request_id,
            "operation": operation,
            "status": status,
            "ms": int(seconds * 10_000) / 10,
            "client": client[:64],
        }
        self._pending += orjson.dumps(line, option=_OPTIONS)
        if len(self._pending) > _FLUSH_BYTES:
            self.flush()

    def flush(self) -> None:
        lines, self._pending = self._pending, bytearray()
        # A full disk or a closed pipe must not fail the request that was being logged.
        with suppress(OSError, ValueError):
            sys.stderr.buffer.write(lines)
            sys.stderr.buffer.flush()
