"""What real clients and proxies send, beyond the requests that the docs show."""

import json
import re
import shutil
import socket
import subprocess
from contextlib import closing
from http.client import HTTPResponse
from urllib.parse import urljoin

import httpx
import pytest

from tests.harness import wire
from tests.harness.needs import need
from tests.harness.play import Punter, bets, ok, refused
from tests.harness.postgres import free_port
from tests.harness.server import OPERATOR_KEY, Server, bearer, wait_for

SPIN = {"bets": bets({"n:1": 10})}
NGINX = """
daemon off; master_process off; pid {folder}/pid; error_log {folder}/log;
events {{}}
http {{
    access_log off;
    client_body_temp_path {folder}; proxy_temp_path {folder}; fastcgi_temp_path {folder};
    uwsgi_temp_path {folder}; scgi_temp_path {folder};
    server {{ listen 127.0.0.1:{strips}; location /roulette/ {{ proxy_pass {url}/; }} }}
    server {{ listen 127.0.0.1:{keeps}; location /roulette {{ proxy_pass {url}; }} }}
}}
"""


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


@pytest.fixture(scope="module")
def prefixed(tmp_path_factory):
    """Where it can, it is on an IPv6 socket that takes IPv4, as with `--host ::`."""
    host = "::ffff:127.0.0.1" if has_ipv6() else "127.0.0.1"
    settings = {"host": host, "root_path": "/roulette/", "trusted_proxies": "127.0.0.1"}
    with Server(tmp_path_factory.mktemp("data"), demo=True, **settings) as server:
        yield server


@pytest.fixture(scope="module")
def proxies(prefixed, tmp_path_factory):
    nginx = need(shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "nginx is not installed")
    folder, ports = tmp_path_factory.mktemp("nginx"), {"strips": free_port(), "keeps": free_port()}
    url = f"http://127.0.0.1:{prefixed.settings['port']}"
    (folder / "conf").write_text(NGINX.format(folder=folder, url=url, **ports))
    with subprocess.Popen([nginx, "-e", folder / "log", "-c", folder / "conf"]) as process:
        try:
            wait_for(lambda: not any(map(wire.is_refused, ports.values())))
            yield {name: f"http://127.0.0.1:{port}/roulette/" for name, port in ports.items()}
        finally:
            process.terminate()


def exchange(server, data, replies=1):
    """Each reply's status and body, for bytes sent as they are."""
    with closing(wire.connect(server.settings["port"])) as connection:
        connection.sendall(data)
        with connection.makefile("rb") as stream:
            answers = []
            for _ in range(replies):
                status, head = int(stream.readline().split()[1]), b""
                while (line := stream.readline()).strip():
                    head += line
                length = int(re.search(rb"content-length: (\d+)", head)[1])
                answers.append((status, json.loads(stream.read(length))))
            return answers


def test_curl_offering_http2_is_served_as_if_it_had_not(demo):
    need(shutil.which("curl"), "curl is not on PATH")

    def post(path, body, *more):
        headers = ["Content-Type: application/json", f"Authorization: Bearer {OPERATOR_KEY}", *more]
        command = ["curl", "-sSv", "--http2", demo.url + path, "-d", json.dumps(body)]
        command += [part for header in headers for part in ("-H", header)]
        done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60)
        assert "> Upgrade: h2c" in done.stderr
        return json.loads(done.stdout)

    assert post("/v1/players", {"id": "over-h2c", "currency": "eur"})["id"] == "over-h2c"
    post("/v1/players/over-h2c/deposits", {"amount": 5000}, "Idempotency-Key: 1")
    many = {"bets": bets({"n:1": 10}) * 200}
    for header in ("Accept: */*", "Transfer-Encoding: chunked", "Expect: 100-continue"):
        assert post("/v1/players/over-h2c/spins", many, header)["bets"][0]["stake"] == 2000
        post("/v1/players/over-h2c/deposits", {"amount": 2000}, f"Idempotency-Key: {header}")


def test_requests_sent_ahead_are_answered_in_order_with_or_without_an_upgrade(demo):
    def quote(stake):
        body = json.dumps({"bets": bets({"n:1": stake})})
        offer = "Connection: Upgrade\r\nUpgrade: h2c\r\n" * (stake % 3 == 0)
        head = f"POST /v1/tables/european/quote HTTP/1.1\r\n{offer}Content-Length: {len(body)}"
        return f"{head}\r\nContent-Type: application/json\r\n\r\n{body}".encode()

    stakes = range(10, 70)
    answers = exchange(demo, b"".join(map(quote, stakes)), len(stakes))
    assert [body["stake"] for _, body in answers] == [*stakes]


@pytest.mark.parametrize(("size", "status"), [(65_536, 200), (65_537, 413), (70_000, 413)])
def test_headers_may_be_64_kib_and_no_more(demo, size, status):
    start, end = b"GET /healthz HTTP/1.1\r\nCookie: ", b"\r\n\r\n"
    assert exchange(demo, start.ljust(size - len(end), b"x") + end)[0][0] == status


@pytest.mark.parametrize(("count", "status"), [(200, 200), (201, 413), (5000, 413)])
def test_there_may_be_200_headers_and_no_more(demo, count, status):
    assert (
        exchange(demo, b"GET /healthz HTTP/1.1\r\n" + b"a:\r\n" * count + b"\r\n")[0][0] == status
    )


def test_a_body_of_megabytes_gets_its_413(demo):
    refused(demo.anyone.post("/v1/verify", content=b" " * 5_000_000), 413, "too_large")


def test_head_works_wherever_get_does_and_only_pages_may_be_cached(demo):
    player = Punter(demo)
    spin = ok(player.spin({"n:1": 10}))
    names = {"player": player.id, "table": "european", "key": "n:1", "number": 1, "id": spin["id"]}
    paths = ok(demo.anyone.get("/openapi.json"))["paths"]
    urls = [path.format(**names) for path, methods in paths.items() if "get" in methods]
    # One connection for all: a body after a HEAD, or a stream left running, would spoil the next.
    for url in [*urls, "/docs", "/openapi.json", "/nowhere"]:
        head = demo.op.head(url)
        with demo.anyone.stream("GET", url, headers=bearer(OPERATOR_KEY)) as get:
            assert (head.status_code, head.content) == (get.status_code, b""), url
            assert head.headers["content-type"] == get.headers["content-type"]
            assert "no-store" in get.headers["cache-control"], url
    assert demo.anyone.head("/v1/tables").headers["content-length"] == str(
        len(demo.anyone.get("/v1/tables").content)
    )
    assert demo.op.post(f"{player.path}/tokens").headers["cache-control"] == "no-store"
    assert demo.anyone.head("/").headers["cache-control"] == "no-cache"
    assert '"level":"error"' not in demo.log()


def test_a_stream_is_not_left_running_for_a_head(demo):
    with closing(wire.connect(demo.settings["port"])) as connection:
        connection.sendall(b"HEAD /v1/tables/american/events HTTP/1.1\r\n\r\n")
        with HTTPResponse(connection, method="HEAD") as response:
            response.begin()
            assert response.status == 200
        connection.sendall(b"GET /healthz HTTP/1.1\r\n\r\n")
        assert wire.answer(connection)[2] == {"status": "ok"}


@pytest.mark.parametrize("kind", ["strips", "keeps"])
def test_behind_nginx_at_a_prefix_the_api_and_its_docs_work(proxies, kind):
    with httpx.Client(base_url=proxies[kind], timeout=60, verify=False) as client:
        page = client.get("docs")
        links = re.findall(r"""(?:src=|href=|url: )["']([^"']+)""", page.text)
        assert len(links) >= 3
        for link in links:
            assert client.get(urljoin(str(page.url), link)).status_code == 200, link
        assert ok(client.get("openapi.json"))["servers"] == [{"url": "/roulette"}]
        assert "text/html" in client.get("").headers["content-type"]
        player = ok(client.post("v1/demo/players"))
        spins = f"v1/players/{player['id']}/spins"
        assert ok(client.post(spins, json=SPIN, headers=bearer(player["token"])))["stake"] == 10
        assert client.put(spins).headers["allow"] == "GET, HEAD, POST"


def test_the_prefix_alone_leads_to_the_lobby_and_probes_need_none(prefixed):
    assert prefixed.anyone.get("/roulette?lang=fr").headers["location"] == "/roulette/?lang=fr"
    ok(prefixed.anyone.get("/readyz"))


def test_an_ipv6_socket_believes_a_trusted_ipv4_proxy(prefixed):
    if not has_ipv6():
        pytest.skip("this machine has no IPv6")
    url = f"http://127.0.0.1:{prefixed.settings['port']}/healthz"
    ok(prefixed.anyone.get(url, headers={"X-Forwarded-For": "192.0.2.7"}))
    wait_for(lambda: '"client":"192.0.2.7"' in prefixed.log())


def test_a_currency_is_taken_in_any_case(demo):
    assert ok(demo.op.post("/v1/players", json={"currency": "eUr"}))["currency"] == "EUR"
    assert ok(demo.anyone.post("/v1/demo/players", json={"currency": "eur"}))["currency"] == "EUR"
    # The long s becomes an S in upper case, but it is not a letter of any code.
    refused(demo.op.post("/v1/players", json={"currency": "u\u017fd"}), 422, "invalid_request")
