"""A network that loses requests and replies, and a service that is busy."""

import json
import uuid
from itertools import islice

import httpx
import pytest

from tests.harness.play import current_round, ok
from tests.harness.server import OPERATOR_KEY
from thirtysix import Denied, Error, Invalid, OutcomeUnknown, Unavailable
from thirtysix.client import transport
from thirtysix.client.steps import Pause

pytestmark = pytest.mark.parametrize("server", ["sqlite"], indirect=True)

BETS = {"n:1": 10}


def problem(status, code, **headers):
    body = {"type": "t", "title": "t", "status": status, "detail": "as planned", "code": code}
    return httpx.Response(status, json=body, headers=headers)


def disturb(house, route, *troubles, delivered=False):
    """The next requests to a route meet these in turn, before or after the server has acted."""
    waiting = list(troubles)

    def intercept(request):
        if not waiting or not request.url.path.endswith(route):
            return None
        if delivered:
            house.relay(request)
        if isinstance(trouble := waiting.pop(0), Exception):
            raise trouble
        # A new one, since a client binds the response that it gets to itself.
        return httpx.Response(trouble.status_code, headers=trouble.headers, stream=trouble.stream)

    house.intercept = intercept


def spins_of(punter):
    return [entry for entry in punter.journal() if entry["type"] == "spin"]


def test_a_lost_reply_is_asked_for_again_and_debited_once(client, house, ada):
    lost = httpx.ReadTimeout(""), problem(503, "outcome_unknown"), httpx.Response(502, text="<p>")
    disturb(house, "/spins", *lost, delivered=True)
    spin = client.spin(ada.id, BETS)
    assert [entry["receipt"] for entry in spins_of(ada)] == [spin.receipt]
    keys = [request.headers["Idempotency-Key"] for request in house.posts("/spins")]
    assert (len(keys), len(set(keys))) == (4, 1)
    assert client.spin(ada.id, BETS).seq == spin.seq + 1


@pytest.mark.parametrize(
    "trouble", [httpx.ConnectError(""), problem(503, "unavailable"), problem(429, "rate_limited")]
)
def test_unavailable_means_that_nothing_happened(client, house, ada, trouble):
    disturb(house, "/spins", *[trouble] * 9)
    with pytest.raises(Unavailable, match="nothing happened"):
        client.spin(ada.id, BETS)
    assert len(house.posts("/spins")) == 6


@pytest.mark.parametrize(
    "after", [[httpx.ConnectError("")] * 5, [problem(401, "unauthorized")]], ids=["down", "expired"]
)
def test_once_in_doubt_the_key_settles_it_from_any_client(
    connect, client, server, house, ada, after
):
    disturb(house, "/spins", httpx.ReadError(""), *after, delivered=True)
    with pytest.raises(OutcomeUnknown) as doubt:
        client.spin(ada.id, BETS)
    key = doubt.value.idempotency_key
    # A new client picks a new seed, so its request is not the first one byte for byte.
    for repeater in (client, connect(server.url, token=ada.token)):
        repeated = repeater.spin(ada.id, BETS, idempotency_key=key)
        assert [entry["receipt"] for entry in spins_of(ada)] == [repeated.receipt]


def test_a_key_used_for_other_bets_is_still_a_conflict(client, ada):
    client.spin(ada.id, BETS, idempotency_key="k")
    first = client.rotate_seed(ada.id, idempotency_key="k")
    assert client.rotate_seed(ada.id, idempotency_key="k") == first
    with pytest.raises(Invalid, match="idempotency_conflict"):
        client.spin(ada.id, {"n:1": 20}, idempotency_key="k")


def test_a_spin_that_was_made_but_could_not_be_checked_is_not_called_undone(client, house, ada):
    client.spin(ada.id, BETS)
    ok(ada.spin(BETS))
    disturb(house, "/journal", *[httpx.ConnectError("")] * 6)
    with pytest.raises(OutcomeUnknown, match="could not be checked") as doubt:
        client.spin(ada.id, BETS)
    assert (
        client.spin(ada.id, BETS, idempotency_key=doubt.value.idempotency_key).fairness.nonce == 3
    )


def test_doubt_about_the_clients_own_rotation_is_not_doubt_about_the_bet(client, house, ada):
    disturb(house, "/seeds", *[httpx.ReadError("")] * 6, delivered=True)
    with pytest.raises(Unavailable, match="no bet was placed"):
        client.spin(ada.id, BETS)
    assert client.spin(ada.id, BETS).seq == 4


def test_a_new_player_whose_reply_was_lost_is_made_once(connect, server, house):
    operator, customer = connect(server.url, house, operator_key=OPERATOR_KEY), str(uuid.uuid4())
    disturb(house, "/players", httpx.ReadError(""), delivered=True)
    made = operator.create_player(customer=customer)
    assert len(house.posts("/players")) == 2
    assert [player.id for player in operator.list_players(customer=customer)] == [made.id]


def test_a_call_with_no_key_is_retried_only_if_never_sent(connect, server, house):
    operator = connect(server.url, house, operator_key=OPERATOR_KEY)
    disturb(house, "/credentials", httpx.ConnectError(""), httpx.ReadError(""))
    with pytest.raises(OutcomeUnknown):
        operator.create_credential("lost", "viewer")
    assert len(house.posts("/credentials")) == 2


def test_a_refusal_is_not_retried(client, house, ada):
    disturb(house, "/spins", problem(401, "unauthorized"))
    with pytest.raises(Denied):
        client.spin(ada.id, BETS)
    assert len(house.posts("/spins")) == 1


def test_retry_after_is_honoured_unless_it_is_very_long(client, house, monkeypatch):
    pauses = []
    monkeypatch.setattr(transport, "Pause", lambda seconds: pauses.append(seconds) or Pause(0))
    waits = [problem(429, "rate_limited", **{"Retry-After": s}) for s in ("7", "3600")]
    disturb(house, "/healthz", *waits)
    with pytest.raises(Unavailable, match="rate_limited"):
        client.check_health()
    assert pauses == [7]


@pytest.mark.parametrize(
    ("answer", "kind", "message"),
    [
        (httpx.Response(200, text="<html>"), Unavailable, "not a JSON object"),
        (httpx.Response(404, text="<html>"), Unavailable, "HTTP 404"),
        (httpx.Response(200, json={"id": 5}), Error, "the reply is not a Table: id"),
    ],
)
def test_a_reply_from_something_else_is_an_error_of_ours(client, house, answer, kind, message):
    disturb(house, "/european", answer)
    with pytest.raises(kind, match=message):
        client.get_table("european")


def test_a_token_that_cannot_be_sent_is_not_echoed(connect, server):
    with pytest.raises(ValueError, match="Authorization takes printable ASCII") as refused:
        connect(server.url, token="secret\nX-Other: 1").check_health()
    assert "secret" not in str(refused.value)


class Broken(httpx.SyncByteStream, httpx.AsyncByteStream):
    """A body that comes a few bytes at a time, and then breaks off."""

    def __init__(self, text):
        self._bytes = text.encode()

    def __iter__(self):
        yield from (self._bytes[at : at + 7] for at in range(0, len(self._bytes), 7))
        raise httpx.ReadError("")

    async def __aiter__(self):
        for piece in self:
            yield piece


def test_the_event_stream_reconnects_where_it_broke_off(client, house, server):
    data = json.dumps(current_round(server, "european"))
    one, two, three = (f"id: {n}\nevent: round.open\ndata: {data}\n\n" for n in (1, 2, 3))
    disturb(
        house,
        "/events",
        httpx.Response(200, stream=Broken(f": alive\n\n{one}event: later\ndata: x\n\n{two[:-9]}")),
        httpx.ConnectError(""),
        httpx.Response(200, text=two.replace("\n", "\r\n")),
        httpx.Response(200, text=three),
    )
    events = client.stream_events("european")
    assert [event.id for event in islice(events, 3)] == [1, 2, 3]
    events.close()
    assert [r.headers.get("Last-Event-ID") for r in house.requests] == [None, "1", "1", "2"]


def test_a_proof_that_breaks_off_says_so(client, house, ada):
    disturb(house, "/proof", httpx.Response(200, stream=Broken('{"format": 1')))
    with pytest.raises(Unavailable, match="broke off"):
        list(client.get_proof(ada.id))
