"""The feed of every entry."""

import csv
import io
import json

import pytest

from tests.harness.play import Punter, faults, ok, spin_round
from tests.office.calls import read_feed, transfer
from thirtysix.api.query_string import pack


@pytest.fixture
def cursor(server):
    """Where the feed ends before the test."""
    return read_feed(server.op)[1]


def test_the_feed_has_each_entry_with_its_receipt_and_postings(server, cursor):
    punter = Punter(server, 1000)
    punter.rig("0")
    ok(punter.spin({"ev:red": 100, "n:0": 10}, table="prison"))
    ok(punter.post("/limits", daily_loss=500))
    ok(punter.transfer("withdrawals", 60))
    fed, end = read_feed(server.op, cursor=cursor, limit=2)
    assert [(e["type"], e["by"], tuple(e["postings"].values())) for e in fed] == [
        ("created", "operator", (0, 0, 0, 0)),
        ("deposit", "operator", (1000, 0, -1000, 0)),
        ("rotation", "player", (0, 0, 0, 0)),
        ("spin", "player", (250, -350, 0, 100)),
        ("limits", "player", (0, 0, 0, 0)),
        ("withdrawal", "operator", (-60, 0, 60, 0)),
    ]
    assert list(fed[0]["postings"]) == ["player", "house", "cashier", "held"]
    assert all(own.items() <= e.items() for own, e in zip(punter.journal(), fed, strict=True))
    assert ok(server.op.get("/v1/entries", params={"cursor": end})) == {"items": [], "next": end}


def test_filters_are_kept_by_the_cursor_and_an_empty_page_means_caught_up(server):
    punter = Punter(server)
    punter.rig("17", "5")
    start = ok(punter.spin({"n:17": 100}, table="half-back"))["created_at"]
    ok(punter.spin({"n:17": 100}, table="half-back"))
    ok(punter.slip("half-back", {"n:1": 10}))
    spin_round(server, "half-back")

    def seqs(**filters):
        fed, _ = read_feed(server.op, limit=1, **{"from": start} | filters)
        return [entry["seq"] for entry in fed if entry["player"] == punter.id]

    assert seqs(table="half-back") == [4, 5, 6, 7]
    assert seqs(type="spin") == [4, 5]
    assert seqs(min_payout=3600) == [4]
    assert seqs(min_payout=3601) == seqs(table="french") == seqs(to=start) == []
    assert seqs(**{"from": punter.created["created_at"], "to": start})[:2] == [1, 2]
    _, waiting = read_feed(server.op, type="withdrawal", **{"from": start})
    ok(punter.spin({"n:1": 10}))
    ok(punter.transfer("withdrawals", 1))
    assert [entry["seq"] for entry in read_feed(server.op, cursor=waiting)[0]] == [9]
    assert faults(server.op.get("/v1/entries?type=spins")) == [("/query/type", "invalid")]


def test_a_page_of_large_entries_is_cut_short_and_loses_none(server, cursor):
    punter = Punter(server, 10**7)
    pairs = [(a, b) for a in range(1, 37) for b in range(a + 1, 37)][:500]
    for _ in range(80):
        ok(punter.spin({f"sp:{a}-{b}": 10 for a, b in pairs}))
    page = server.op.get("/v1/entries", params={"cursor": cursor, "limit": 1000})
    assert len(page.content) < 5_000_000 and len(page.json()["items"]) < 82
    rest, _ = read_feed(server.op, cursor=page.json()["next"])
    assert [entry["seq"] for entry in page.json()["items"] + rest] == list(range(1, 83))


def test_in_csv_a_users_text_is_never_a_formula_and_money_stays_a_number(server, cursor):
    punter = Punter(server, 100)
    references = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "'quoted", 'a,"b"\r\nc', "Zoë"]
    for reference in references:
        ok(transfer(punter, "withdrawals", amount=1, reference=reference))
    response = server.op.get("/v1/entries", params={"cursor": cursor, "format": "csv"})
    assert response.headers["content-type"] == "text/csv; charset=utf-8"
    rows = list(csv.DictReader(io.StringIO(response.text, newline="")))
    marked = ["'" + reference for reference in references[:7]]
    assert [row["reference"] for row in rows[2:]] == marked + references[7:]
    assert {(row["change"], row["postings_cashier"]) for row in rows[2:]} == {("-1", "1")}
    assert [row["receipt"] for row in rows] == [entry["receipt"] for entry in punter.journal()]
    some = server.op.get("/v1/entries", params={"cursor": cursor, "format": "csv", "limit": 2})
    assert len(some.text.splitlines()) == 3


def test_no_member_is_given_twice(server, cursor):
    ok(Punter(server).post("/limits", daily_loss=1))

    def once_each(pairs):
        assert len(pairs) == len(dict(pairs))
        return dict(pairs)

    text = server.op.get("/v1/entries", params={"cursor": cursor}).text
    assert len(json.loads(text, object_pairs_hook=once_each)["items"]) == 3


def test_a_cursor_from_entries_that_the_store_no_longer_has_is_refused(server):
    Punter(server, 0)
    # Another entry at a position that is there, and a position past the end.
    undone = ["t" + pack(place) for place in ("1 0123456789ab", "9999999 0123456789ab", "9999999 ")]
    for cursor in (*undone, "12", "tAA"):
        response = server.op.get("/v1/entries", params={"cursor": cursor})
        assert faults(response) == [("/query/cursor", "invalid")]
