"""An operator's own site: a second origin on loopback, with a strict policy."""

import html
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>A casino</title>
<body marginwidth="0" marginheight="0">
<main>{}</main>"""


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Pages)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}

    @contextmanager
    def serving(self):
        thread = threading.Thread(target=self.serve_forever, args=[0.1])
        thread.start()
        try:
            yield
        finally:
            self.shutdown()
            thread.join()

    def publish(self, markup, policy="frame-ancestors 'none'"):
        """The new page's address."""
        path = f"/{len(self.pages)}"
        self.pages[path] = _PAGE.format(markup).encode(), policy
        return self.url + path

    def embed(self, api, attributes):
        listed = " ".join(f'{name}="{html.escape(value)}"' for name, value in attributes.items())
        script = f'<script id="bare" type="module" src="{api}/felt/felt.js"></script>'
        policy = f"default-src {api}; require-trusted-types-for 'script'"
        return self.publish(f"{script}<thirtysix-felt {listed}></thirtysix-felt>", policy)


class _Pages(BaseHTTPRequestHandler):
    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        if self.path not in self.server.pages:
            self.send_error(404)
            return
        body, policy = self.server.pages[self.path]
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Security-Policy", policy)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
