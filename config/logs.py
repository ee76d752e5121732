"""One JSON object a line, with the request's id and with no secret."""

import logging
import re
from contextvars import ContextVar
from datetime import UTC, datetime

import orjson

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

# No line shows where it was logged, so finding that out is turned off, as Python's Logging HOWTO describes.
logging._srcfile = None
logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False

# Nothing of ours logs these, but an error's own text may: Postgres quotes the row that it refuses.
_SECRETS = re.compile(
    r"sb_[\w-]{20,}"
    r"|(?<=Failing row contains ).*"
    r"|(?<=JSON data, line ).*"
    r"|(?<=://)[^/\s@]*:[^/\s@]*(?=@)"
    r"|\b[A-Z]\d+/(?:across|down)\b"
)


class JsonFormatter(logging.Formatter):
    """A record may carry `fields`, a dict of further values."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname,
            "logger": record.name,
            "message": _scrubbed(record.getMessage()),
            "request_id": request_id.get(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["exception"] = _scrubbed(self.formatException(record.exc_info))
        return orjson.dumps(line, option=orjson.OPT_UTC_Z).decode()


def _scrubbed(text: str) -> str:
    return _SECRETS.sub("[hidden]", text.encode(errors="replace").decode())
