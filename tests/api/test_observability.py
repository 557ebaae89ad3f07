import json
import re
import sqlite3
from contextlib import closing

import pytest

from tests.harness import postgres
from tests.harness.play import Punter, ok, refused, spin_round
from tests.harness.server import OPERATOR_KEY, SECRET, Server, bearer, sql, wait_for
from tests.harness.wire import metric, samples
from thirtysix.receipts.secrets import Secrets

PASSWORD = "a-database-password"


@pytest.fixture(scope="module")
def own_cluster(cluster):
    with postgres.Cluster() as running:
        yield running


@pytest.fixture(scope="module")
def watched(own_cluster):
    url = own_cluster.new_database().replace("postgres@", f"postgres:{PASSWORD}@")
    with Server(url, database_url=url) as running:
        yield running


def lines(server, text):
    """The log, once it has that text. Every line must be JSON."""
    wait_for(lambda: text in server.log())
    return [json.loads(line) for line in server.log().rpartition("\n")[0].splitlines()]


def test_a_misspelt_setting_is_named_in_the_log(watched):
    [line] = [line for line in lines(watched, "not settings") if "names" in line]
    assert (line["level"], line["names"]) == ("warning", ["THIRTYSIX_DATABASE_URL"])


def test_metrics_count_what_was_committed(watched):
    def figures():
        return [
            metric(watched, "requests_total", operation="spin", status="201"),
            metric(watched, "requests_total", operation="spin", status="409"),
            metric(watched, "request_seconds_count", operation="spin"),
            metric(watched, "entries_total", type="spin", table="french"),
            metric(watched, "entries_total", type="round", table="french"),
            metric(watched, "rounds_total", table="french"),
        ]

    punter, before = Punter(watched, 1000), figures()
    for key in ("a", "b", "b"):
        ok(punter.spin({"n:1": 10}, key, table="french"))
    refused(punter.spin({"n:1": 99_999}, table="french"), 409, "insufficient_funds")
    ok(punter.slip("french", {"n:1": 10}))
    spin_round(watched, "french")
    assert [now - then for now, then in zip(figures(), before, strict=True)] == [3, 1, 4, 2, 1, 1]
    refused(watched.anyone.get("/metrics"), 401, "unauthorized")
    refused(watched.anyone.get("/metrics", headers=bearer(punter.token)), 403, "forbidden")


def test_no_label_holds_a_callers_text(watched):
    punter = Punter(watched, id="zzz")
    punter.spin({"n:1": 10}, table="zzz")
    punter.slip("zzz", {"n:1": 10}, 1)
    for path in ("/zzz", "/v1/tables/zzz", "/v1/players/zzz/spins/zzz", "/felt/zzz"):
        watched.op.get(path)
        watched.op.request("PATCH", path)
    labels = [value for sample in samples(watched) for value in sample.labels.values()]
    assert "get_spin" in labels
    assert not [label for label in labels if re.search("zzz|PATCH", label)]


def test_each_request_is_logged_under_the_id_in_its_reply(watched):
    given = watched.anyone.get("/v1/tables/absent", headers={"X-Request-Id": "trace-36"})
    odd = watched.anyone.get("/healthz", headers={"X-Request-Id": '"},{"level":"error'})
    made = odd.headers["X-Request-Id"]
    assert given.headers["X-Request-Id"] == "trace-36"
    assert re.fullmatch(r"[0-9a-f]{12}-\d+", made)
    [line] = [line for line in lines(watched, made) if line.get("request_id") == "trace-36"]
    assert line.keys() >= {"time", "level", "ms"}
    assert (line["operation"], line["status"], line["client"]) == ("get_table", 404, "127.0.0.1")


def test_an_outage_shows_in_readiness_leaks_no_secret_and_ends_by_itself(watched, own_cluster):
    punter = Punter(watched)
    ok(punter.spin({"n:1": 10}))
    ok(punter.slip("european", {"n:1": 10}))
    watched.anyone.get(f"/v1/tables?token={punter.token}", headers=bearer(OPERATOR_KEY + "x"))
    ok(watched.anyone.get("/readyz"))
    seed_ids = sql(watched.store, "SELECT seed_id FROM players UNION SELECT seed_id FROM chains")

    own_cluster.stop()
    try:
        down = wait_for(lambda: (reply := watched.anyone.get("/readyz")).is_error and reply)
        refused(down, 503, "unavailable")
        ok(watched.anyone.get("/healthz"))
        refused(punter.spin({"n:1": 10}), 503, "unavailable")
        refused(punter.call("GET"), 503, "unavailable")
        assert metric(watched, "batch_failures_total", code="unavailable") == 1
    finally:
        own_cluster.start()
    wait_for(lambda: watched.anyone.get("/readyz").is_success)
    last = punter.spin({"n:1": 10})
    assert ok(last)["fairness"]["nonce"] == 2

    logged = lines(watched, last.headers["X-Request-Id"])
    assert {line["message"] for line in logged} >= {
        "the database takes no writes",
        "a batch failed",
        "the database takes writes again",
    }
    seeds = [Secrets(SECRET).server_seed(seed_id) for (seed_id,) in seed_ids]
    shown = watched.log() + watched.op.get("/metrics").text + down.text
    assert not [s for s in (SECRET, OPERATOR_KEY, PASSWORD, punter.token, *seeds) if s in shown]


def test_a_database_that_only_reads_is_not_ready(watched, own_cluster):
    name = watched.store.rpartition("/")[2]

    def read_only(setting):
        sql(own_cluster.url(), f"ALTER DATABASE {name} SET default_transaction_read_only={setting}")
        ours = f"pg_stat_activity WHERE datname = '{name}'"
        sql(own_cluster.url(), f"SELECT pg_terminate_backend(pid, 5000) FROM {ours}")

    read_only("on")
    wait_for(lambda: watched.anyone.get("/v1/tables").is_success)
    cause = "in a read-only transaction"
    wait_for(lambda: watched.anyone.get("/readyz").status_code == 503 and cause in watched.log())
    read_only("off")
    wait_for(lambda: watched.anyone.get("/readyz").is_success)


def test_an_sqlite_store_that_another_program_has_locked_is_not_ready(demo):
    with closing(sqlite3.connect(demo.store / "thirtysix.db", timeout=10)) as other:
        other.execute("BEGIN IMMEDIATE")
        wait_for(lambda: demo.anyone.get("/readyz").status_code == 503)
        ok(demo.anyone.get("/v1/tables"))
    wait_for(lambda: demo.anyone.get("/readyz").is_success)
