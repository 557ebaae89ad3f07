"""uvicorn's HTTP protocol, with a bound on headers and with problems for its own errors."""

from http import HTTPStatus

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from thirtysix.api.problems import problem
from thirtysix.rules.refusals import Code, Refusal

MAX_HEAD = 64 * 1024


class Protocol(HttpToolsProtocol):
    _head_bytes = 0
    _in_body = False

    def data_received(self, data: bytes) -> None:
        if not self._in_body:
            self._head_bytes += len(data)
        super().data_received(data)
        # httptools would buffer an unfinished header without end.
        if self._head_bytes > MAX_HEAD and not self.transport.is_closing():
            self._refuse(Refusal(Code.TOO_LARGE, f"headers may be at most {MAX_HEAD} bytes"))

    def on_headers_complete(self) -> None:
        self._head_bytes, self._in_body = 0, True
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._in_body = False
        super().on_message_complete()

    def send_400_response(self, msg: str) -> None:
        detail = "this is not valid HTTP/1.1: look for a space or control character in the request"
        self._refuse(Refusal(Code.MALFORMED_HTTP, detail))

    def _refuse(self, refusal: Refusal) -> None:
        response = problem(refusal, {"Connection": "close"})
        status = HTTPStatus(response.status_code)
        head = [f"HTTP/1.1 {status.value} {status.phrase}".encode()]
        head += [name + b": " + value for name, value in response.raw_headers]
        self.transport.write(b"\r\n".join([*head, b"", bytes(response.body)]))
        self.transport.close()
