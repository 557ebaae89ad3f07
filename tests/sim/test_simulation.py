import gc
import json
import math
import pickle
import random
import statistics
import tracemalloc
from collections import defaultdict
from dataclasses import asdict

import numpy as np
import pytest

from thirtysix import sim
from thirtysix.sim import SimulationError, StrategyError, simulate
from thirtysix.sim.cards.shoe import Shoe
from thirtysix.sim.games import GAMES, open_game
from thirtysix.sim.stream import Stream


def one(strategy, game="roulette", **options):
    return simulate(game, strategy, **{"seed": 36} | options).results[0]


def test_the_public_names():
    assert sim.__all__ == [
        "BasicStrategy",
        "BlackjackTable",
        "CrapsTable",
        "Event",
        "Report",
        "Result",
        "RouletteTable",
        "SimulationError",
        "StrategyError",
        "StudTable",
        "simulate",
    ]


def test_the_statistics_are_those_of_the_events():
    courses, staked = defaultdict(list), []

    def follow(event):
        word, *_, last = event.text.split()
        if word in ("arrive", "bankroll"):
            courses[event.sample].append(float(last))
        elif word == "bet":
            staked.append(float(event.text.split()[1]))

    result = one("martingale", samples=60, rounds=20, bankroll=150, on_event=follow)
    finals, lows, highs = (
        [pick(c) for c in courses.values()] for pick in (lambda c: c[-1], min, max)
    )
    expected = {
        "samples": 60,
        "rounds": len(staked),
        "avg_final": statistics.mean(finals),
        "sdv_final": statistics.stdev(finals),
        "min_final": min(finals),
        "max_final": max(finals),
        "median_final": statistics.median(finals),
        "p5_final": statistics.quantiles(finals, n=20, method="inclusive")[0],
        "p95_final": statistics.quantiles(finals, n=20, method="inclusive")[-1],
        "median_rounds_to_ruin": statistics.median(
            len(course) - 1 for course in courses.values() if course[-1] == 0
        ),
        "avg_minimum": statistics.mean(lows),
        "min_minimum": min(lows),
        "avg_maximum": statistics.mean(highs),
        "max_maximum": max(highs),
        "ruin": finals.count(0) / 60,
        "ahead": sum(final > 150 for final in finals) / 60,
        "initial_wagered": sum(staked),
        "total_wagered": sum(staked),
        "house_edge": (60 * 150 - sum(finals)) / sum(staked),
    }
    assert 0 < result.ruin < result.ahead
    assert {name: getattr(result, name) for name in expected} == pytest.approx(expected)
    for histogram, amounts in ((result.dist_final, finals), (result.dist_minimum, lows)):
        bins = zip(histogram.edges, histogram.edges[1:], strict=False)
        assert histogram.counts == [sum(low <= a < high for a in amounts) for low, high in bins]
        assert sum(histogram.counts) == 60
    table = result.samples_table()
    assert [table[name].tolist() for name in ("final", "minimum", "maximum")] == [
        finals,
        lows,
        highs,
    ]
    assert table["sample"].tolist() == list(courses)
    assert table["rounds"].tolist() == [len(course) - 1 for course in courses.values()]
    assert table["ruin"].tolist() == [final == 0 for final in finals]
    assert table["total_wagered"].sum() == sum(staked)
    after = [[course[min(n, len(course) - 1)] for course in courses.values()] for n in range(21)]
    assert result.over_time.rounds == list(range(21))
    assert result.over_time.median == list(map(statistics.median, after))
    assert result.over_time.mean == pytest.approx(list(map(statistics.mean, after)))


@pytest.mark.parametrize("unit", [0.01, 10**8])
def test_percentiles_and_rows_cover_every_sample_exactly(unit):
    limits = {"min_bet": 0.01, "max_bet": 10**9}
    result = one(f"flat,unit={unit}", samples=20_001, bankroll=50 * unit, rules=limits)
    table = result.samples_table()
    assert table["sample"].tolist() == list(range(1, 20_002))
    assert table["final"].mean() == pytest.approx(result.avg_final, rel=1e-12)
    ranked = sorted(table["final"])
    assert [result.p5_final, result.median_final, result.p95_final] == ranked[1000::9000]


def test_a_result_is_plain_data_that_can_be_pickled():
    result = one("flat", samples=3, engine="python")
    assert json.loads(json.dumps(asdict(result)))["median_rounds_to_ruin"] is None
    assert (
        pickle.loads(pickle.dumps(result)).samples_table().tolist()
        == result.samples_table().tolist()
    )


def test_numpys_numbers_are_taken_for_pythons():
    given = {"samples": 10, "rounds": 5, "bankroll": 50, "seed": 1, "cores": 1, "stop_win": 20}
    report = simulate("roulette", "flat", **{k: np.int64(v) for k, v in given.items()})
    assert report == simulate("roulette", "flat", **given)
    assert json.loads(json.dumps(report.as_dict()))["samples"] == 10


@pytest.mark.parametrize("game", GAMES)
def test_every_built_in_bets_the_minimum_where_its_unit_is_less(game, caplog):
    options = {"rules": {"min_bet": 25}, "samples": 2, "rounds": 20, "engine": "python", "seed": 1}
    names = GAMES[game].strategies
    by_default = simulate(game, *names, **options).results
    assert len(caplog.messages) == len(names)
    by_hand = simulate(game, *(f"{name},unit=25" for name in names), **options).results
    assert [r.samples_table().tolist() for r in by_default] == [
        r.samples_table().tolist() for r in by_hand
    ]


def test_a_unit_that_the_user_chose_is_never_changed():
    with pytest.raises(StrategyError, match="below the min_bet of 25"):
        one("martingale,unit=10", rules={"min_bet": 25})


def test_the_standard_error_of_a_flat_bet_is_the_textbooks():
    deviation = 36 * math.sqrt(1 / 37 * 36 / 37)
    result = one("flat", samples=1, rounds=10**6, bankroll=10**7)
    assert result.house_edge_se == pytest.approx(deviation / 1000, rel=0.02)


def test_the_standard_error_holds_where_bets_outlast_their_round():
    result = one("pass-come,come=6,odds=0", "craps", samples=4000, rounds=200, bankroll=10**5)
    between_samples = result.sdv_final * math.sqrt(4000) / result.initial_wagered
    assert result.house_edge_se == pytest.approx(between_samples, rel=0.05)


def test_with_no_bet_there_is_no_edge():
    result = one("seven-blacks", samples=3, rounds=5, engine="python")
    assert (result.house_edge, result.house_edge_se, result.dist_final.counts) == (None, None, [3])
    assert result.expected_edge is None


class Fickle:
    def start_round(self, table):
        table.bet(random.choice(["ev:red", "n:0"]), 1)


# pytest-xdist has a thread of its own, which `threading` does not count and Python 3.15 warns of.
forks = pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")


@forks
@pytest.mark.parametrize(("strategy", "samples"), [("martingale", 3000), (Fickle, 350)])
def test_a_seed_gives_the_same_report_on_any_number_of_cores(strategy, samples):
    alone = one(strategy, samples=samples, cores=1)
    assert one(strategy, samples=samples, cores=3) == alone
    assert one(strategy, samples=samples, seed=37) != alone


def test_the_callers_random_numbers_are_left_alone():
    before = random.getstate()
    one(Fickle, samples=2, engine="python")
    assert random.getstate() == before


def test_a_new_seed_is_reported_so_that_the_run_can_be_repeated():
    report = simulate("craps", "field", samples=3, engine="python")
    assert simulate("craps", "field", samples=3, engine="python", seed=report.seed) == report


@pytest.mark.parametrize(
    ("game", "strategies", "word"),
    [
        ("roulette", ["passenger57", "seven-blacks"], "spin"),
        ("craps", ["pass", "field"], "roll"),
        ("caribbean-stud", ["always", "pair"], "card"),
    ],
)
def test_strategies_meet_the_same_luck(game, strategies, word):
    events = []
    simulate(game, *strategies, samples=3, rounds=9, on_event=events.append)
    first, second = (
        [event[1:] for event in events if event.strategy == name and event.text.startswith(word)]
        for name in strategies
    )
    assert first == second != []


def test_a_visit_ends_at_a_stop():
    result = one("passenger57", rounds=5000, stop_win=30, stop_loss=50)
    assert (result.min_minimum, result.max_maximum) == (950, 1030)
    # The gambler's ruin: from 5 units to 8 before 0, at odds of 19 to 18 against.
    reaches_it = (1 - (19 / 18) ** 5) / (1 - (19 / 18) ** 8)
    assert result.ahead == pytest.approx(reaches_it, abs=4 * math.sqrt(0.25 / 1000))
    assert result.ruin == 0


def test_stop_sd_takes_its_stops_from_a_run_without_any():
    free = one("passenger57")
    stopped = one("passenger57", stop_sd=0.5, stop_loss=20)
    assert (stopped.stop_win, stopped.stop_loss) == (round(free.sdv_final / 2, 2), 20)
    assert (stopped.min_final, stopped.max_final) == (
        980,
        1000 + 10 * math.ceil(free.sdv_final / 20),
    )


def test_a_bankroll_below_the_minimum_plays_no_round(caplog):
    result = one("passenger57", bankroll=5, rules={"min_bet": 10})
    assert (result.rounds, result.ruin, result.avg_final) == (0, 1, 5)
    assert caplog.messages == ["no round can be played with a bankroll below 10"]


@pytest.mark.parametrize("cores", [1, 2])
def test_progress_is_told_within_one_long_visit(cores):
    shares = []
    plan = {"samples": cores, "rounds": 10**12, "bankroll": 10**11, "cores": cores}

    def stop_soon(doing, share):
        shares.append(share)
        if share > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        one("passenger57", on_progress=stop_soon, **plan)
    assert 0 < shares[-1] < 0.01


def test_memory_grows_by_little_for_a_sample_and_not_at_all_for_a_round():
    def peak(**plan):
        tracemalloc.start()
        try:
            one("passenger57", bankroll=10**7, cores=1, **plan)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    one("passenger57")
    assert peak(samples=10, rounds=500_000) < peak(samples=10, rounds=1000) + 200_000
    assert peak(samples=2_000_000, rounds=1) < 2_000_000 * 30


@pytest.mark.parametrize("game", GAMES)
def test_nothing_hidden_can_be_reached_from_the_table(game):
    dealer = open_game(game, {}).new_dealer()
    reached, waiting = {}, [dealer.table]
    while waiting:
        if id(thing := waiting.pop()) not in reached and not isinstance(thing, type):
            reached[id(thing)] = thing
            waiting += [thing.__self__] if hasattr(thing, "__self__") else gc.get_referents(thing)
    assert id(dealer.seat) in reached
    assert id(getattr(dealer, "own", dealer)) not in reached
    assert not any(isinstance(thing, Stream | Shoe) for thing in reached.values())


class Cheat:
    def start_round(self, table):
        table.bankroll = 10**6


class TooLate:
    def end_round(self, table):
        table.bet(f"n:{table.pocket}", 10)


class Typo:
    def start_round(self, table):
        table.bett("n:1", 10)


class Backwards:
    def start_round(self, table):
        table.bet(10, "ev:red")


class Restless:
    def in_round(self, table):
        while True:
            table.bet("place", 6, on=6)
            table.take_down("place", on=6)


class Quitter:
    def start_round(self, table):
        raise SystemExit


@pytest.mark.parametrize(
    ("game", "strategy", "message"),
    [
        ("roulette", Cheat, "AttributeError"),
        ("roulette", TooLate, "after betting has closed"),
        ("roulette", Typo, r"did you mean bet\?.*choices are: affordable, bankroll, bet,"),
        ("roulette", Backwards, "amount is a number, not 'ev:red'"),
        ("craps", Restless, "it loops"),
        ("roulette", Quitter, "SystemExit"),
    ],
)
def test_a_broken_strategy_is_named_with_its_line(game, strategy, message):
    where = (
        rf"(?s)^{strategy.__name__} was stopped in round \d+ of sample 1: .*{message}.*, line \d"
    )
    with pytest.raises(StrategyError, match=where):
        one(strategy, game)


class Unlucky:
    def end_round(self, table):
        if table.round == 101 and table.pocket == "0":
            raise LookupError


@forks
def test_the_first_failing_sample_is_reported_on_any_number_of_cores():
    messages = set()
    for cores in (1, 3):
        with pytest.raises(StrategyError, match="round 101") as raised:
            one(Unlucky, rounds=2000, engine="python", cores=cores, samples=200, seed=3)
        messages.add(str(raised.value))
    assert len(messages) == 1


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("rulette", {}, r"no game 'rulette' \(did you mean roulette\?\).*craps, blackjack"),
        ("craps", {"rules": {"od": 2}}, "no rule 'od'.*choices are: min_bet, max_bet, odds, field"),
        ("craps", {"rules": {"odds": "-1"}}, "3-4-5 or a whole multiple"),
        ("craps", {"rules": {"field": "3-3"}}, "field of craps is one of 2-2, 2-3, not '3-3'"),
        ("blackjack", {"rules": {"decks": 0}}, "one of 1, 2, "),
        ("roulette", {"rules": {"table": "x"}}, "no table 'x'.*european, french, prison, american"),
        ("roulette", {"rules": {"min_bet": "nan"}}, "min_bet of roulette is a number"),
        ("roulette", {"rules": {"min_bet": 0}}, "min_bet is a number from 0.01"),
        ("roulette", {"rules": {"min_bet": 9, "max_bet": 8}}, "max_bet, 8, is below min_bet, 9"),
        ("roulette", {}, "name a strategy; the choices are: passenger57, "),
        ("roulette", {"samples": 0}, "samples is a whole number from 1"),
        ("roulette", {"rounds": 1.5}, "rounds is a whole number"),
        ("roulette", {"bankroll": math.inf}, "bankroll is a number"),
        ("roulette", {"seed": -1}, "seed is a whole number from 0"),
        ("roulette", {"stop_win": 0}, "stop-win is a number"),
        ("roulette", {"stop_sd": -1}, "stop-sd is a number"),
        ("blackjack", {"rules": {"penetration": 75}}, "from 0 to 0.99, such as 0.75; not 75"),
        ("roulette", {"house": 0}, "house is a whole number from 1"),
        ("roulette", {"samples": np.True_}, "samples is a whole number"),
        ("roulette", {"cores": 0}, "cores is a whole number"),
        ("roulette", {"engine": "gpu"}, "compiled, python"),
    ],
)
def test_a_wrong_name_rule_or_option_is_named_with_the_choices(game, options, message):
    with pytest.raises(SimulationError, match=message):
        simulate(game, **options)
