"""Both flavours of the client behind one blocking face, and a go-between that can misbehave."""

import asyncio
import base64
import inspect
import json

import httpx

from tests.harness.rulebook import sha256
from tests.harness.server import SECRET
from tests.harness.story import sign
from thirtysix import AsyncClient, Client
from thirtysix.receipts.secrets import Secrets


class Awaited:
    """An AsyncClient that is called like a Client, so that one test serves both."""

    def __init__(self, client, runner):
        self._client = client
        self._runner = runner

    def __getattr__(self, name):
        def call(*args, **named):
            result = getattr(self._client, name)(*args, **named)
            if inspect.isasyncgen(result):
                return self._items(result)
            return self._runner.run(result) if inspect.iscoroutine(result) else result

        return call

    def _items(self, stream):
        run = self._runner.get_loop().run_until_complete
        try:
            while (item := run(anext(stream, None))) is not None:
                yield item
        finally:
            run(stream.aclose())


def connect(stack, flavour, url, handler=None, **options):
    """With `handler`, each request goes to that function in place of the network."""
    # Loading the certificate store would take longer than most of these tests.
    settings = {"transport": httpx.MockTransport(handler)} if handler else {"verify": False}
    if flavour == "sync":
        return Client(url, http=stack.enter_context(httpx.Client(**settings)), **options)
    runner, http = stack.enter_context(asyncio.Runner()), httpx.AsyncClient(**settings)
    stack.callback(lambda: runner.run(http.aclose()))
    return Awaited(AsyncClient(url, http=http, **options), runner)


def payload_of(receipt):
    return json.loads(base64.urlsafe_b64decode(receipt.split(".")[1] + "=="))


class GoBetween:
    """Relays to a real server. It holds the server's secret, so with it the house can cheat.

    `intercept(request)` may answer in the server's place. `forge(payload)` may change an entry,
    which is then signed and linked again, as are those after it. `alter(reply)` changes the
    JSON that is sent, and signs nothing.
    """

    def __init__(self, server):
        self.server = server
        self.requests = []
        self.intercept = self.forge = self.alter = lambda _: None
        self.told = {}

    def __call__(self, request):
        self.requests.append(request)
        return self.intercept(request) or self.relay(request)

    def relay(self, request, **changes):
        body = json.loads(request.content) | changes if request.content else None
        headers = {k: v for k, v in request.headers.items() if k != "content-length"}
        answer = self.server.anyone.request(request.method, request.url, headers=headers, json=body)
        reply = answer.json()
        for item in reply.get("items", [reply]):
            if "receipt" in item:
                self._retell(item)
        self.alter(reply)
        return httpx.Response(answer.status_code, json=reply)

    def posts(self, route):
        return [r for r in self.requests if r.method == "POST" and r.url.path.endswith(route)]

    def _retell(self, item):
        true, seq = payload_of(item["receipt"]), item["seq"]
        if seq not in self.told:
            forged = payload_of(item["receipt"])
            self.forge(forged)
            if seq - 1 in self.told:
                forged["prev"] = sha256(self.told[seq - 1])
            self.told[seq] = item["receipt"] if forged == true else sign(forged, Secrets(SECRET))
        if self.told[seq] != item["receipt"]:
            item |= payload_of(self.told[seq]) | {"receipt": self.told[seq]}
