"""The pages for people: the felt at `/`, its files under `/felt/`, and `/verifier.html`."""

import gzip
import re
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import PurePosixPath
from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from thirtysix.api.context import Engine
from thirtysix.rules.refusals import Code, Refusal

routes = APIRouter(include_in_schema=False)

_FELT = files("thirtysix") / "felt"
# Not from `mimetypes`: Windows may call .js plain text, and the page would stay blank.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
)


class _File(NamedTuple):
    media_type: str
    policy: str
    content: bytes
    gzipped: bytes
    etag: str

    @classmethod
    def of(cls, content: bytes, media_type: str, policy: str = _POLICY) -> "_File":
        etag = f'W/"{sha256(content).hexdigest()[:32]}"'
        return cls(media_type, policy, content, gzip.compress(content, mtime=0), etag)

    def response(self, request: Request) -> Response:
        headers = {
            "Content-Security-Policy": f"{self.policy}; frame-ancestors 'none'",
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
            # Names carry no version, so a browser must ask, or it would mix two releases' modules.
            "Cache-Control": "no-cache",
            "ETag": self.etag,
            "Vary": "Accept-Encoding",
            # These are public. A site that the API does not allow still gets a felt that says so.
            "Access-Control-Allow-Origin": "*",
        }
        if self.etag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        if re.search(
            r"\bgzip\b(?!\s*;\s*q=0(?![.0]*[1-9]))", request.headers.get("accept-encoding", "")
        ):
            headers["Content-Encoding"] = "gzip"
            return Response(self.gzipped, headers=headers, media_type=self.media_type)
        return Response(self.content, headers=headers, media_type=self.media_type)


def _walk(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, _File]]:
    for item in folder.iterdir():
        if item.is_dir():
            yield from _walk(item, f"{prefix}{item.name}/")
        elif media_type := _MEDIA_TYPES.get(PurePosixPath(item.name).suffix):
            yield prefix + item.name, _File.of(item.read_bytes(), media_type)


@cache
def _assets() -> dict[str, _File]:
    """Every file by its path. A request picks among these, and never reaches the disk."""
    return dict(_walk(_FELT))


@cache
def _lobby(demo: bool) -> _File:
    page = (_FELT / "lobby" / "index.html").read_bytes()
    if demo:
        page = page.replace(b'data-money="real"', b'data-money="play"')
    return _File.of(page, "text/html")


@cache
def _verifier() -> _File:
    """It must also work from disk, so it carries its own policy, with its script's hash."""
    page = (_FELT / "verifier.html").read_bytes()
    [policy] = re.findall(rb'http-equiv="Content-Security-Policy" content="([^"]+)"', page)
    return _File.of(page, "text/html", policy.decode())


@routes.api_route("/", methods=["GET", "HEAD"])
async def show_lobby(request: Request, engine: Engine) -> Response:
    return _lobby(engine.pit.demo).response(request)


@routes.api_route("/verifier.html", methods=["GET", "HEAD"])
async def show_verifier(request: Request) -> Response:
    return _verifier().response(request)


@routes.api_route("/felt/{path:path}", methods=["GET", "HEAD"])
async def get_felt_file(request: Request, path: str) -> Response:
    if path not in _assets():
        raise Refusal(Code.NOT_FOUND, "the felt has no such file: it starts at /felt/felt.js")
    return _assets()[path].response(request)
