import os

import pytest

from thirtysix.sim import simulate
from thirtysix.sim.compiler import cache, pipeline
from thirtysix.sim.games.roulette import dealer

SOURCE = """
import {name}

STEP = {step}

def stake(unit):
    return unit * STEP * {name}.SCALE + {extra}

class Mine:
    unit: int = 1

    def start_round(self, table):
        table.bet("ev:red", stake(self.unit))
"""


def play(strategy):
    [result] = simulate("roulette", strategy, samples=1, rounds=500, seed=1, bankroll=1e6).results
    assert result.engine == "compiled"
    return result


@pytest.fixture
def mine(tmp_path, request):
    """Writes a user's two files, as edits within one second would leave them."""
    name = f"beside_{request.node.originalname}"

    def write(step=1, extra=0):
        (tmp_path / f"{name}.py").write_text("SCALE = 1")
        (tmp_path / "mine.py").write_text(SOURCE.format(name=name, step=step, extra=extra))
        os.utime(tmp_path / "mine.py", (0, 0))
        return f"{tmp_path}/mine.py:Mine"

    write.beside = name
    return write


@pytest.fixture
def compilations(monkeypatch):
    """The functions that are compiled from here on."""
    names = []
    usual = pipeline._EnginePipeline.compile_extra

    def counting(self, function):
        names.append(function.__name__)
        return usual(self, function)

    monkeypatch.setattr(pipeline._EnginePipeline, "compile_extra", counting)
    return names


def test_an_edit_anywhere_that_a_strategy_reaches_takes_effect(mine, monkeypatch):
    assert play(mine()).total_wagered == 500
    assert play(mine(step=2)).total_wagered == 1000
    assert play(mine(extra=2)).total_wagered == 1500
    monkeypatch.setattr(f"{mine.beside}.SCALE", 4)
    assert play(mine()).total_wagered == 2000


def test_an_edit_to_the_engine_takes_effect(mine, monkeypatch):
    usual = play(mine())
    monkeypatch.setattr(dealer, "PRICED_STAKE", 1)  # doubles every payout
    wins = (usual.avg_final - 1e6 + 500) / 2
    assert play(mine()).avg_final == usual.avg_final + 2 * wins


def test_a_setting_or_a_rule_takes_effect_without_compiling(mine, compilations):
    play(mine())
    compilations.clear()
    assert play(f"{mine()},unit=3").total_wagered == 1500
    assert simulate("roulette", mine(), rules={"table": "american"}).results[0].engine == "compiled"
    assert compilations == []


def test_a_sweep_of_ten_values_compiles_once(mine, compilations):
    play(mine())
    compilations.clear()
    sweep = f"{mine(step=3)},unit={'/'.join(map(str, range(1, 11)))}"
    results = simulate("roulette", sweep, samples=1, rounds=5).results
    assert [result.engine for result in results] == ["compiled"] * 10
    assert (compilations.count("_call_hook"), compilations.count("advance")) == (1, 0)


def test_code_comes_back_from_disk_and_a_damaged_file_is_replaced(
    mine, compilations, compile_cache, monkeypatch
):
    def in_a_new_process():
        monkeypatch.setattr(cache, "_ENTRY_POINTS", {})
        compilations.clear()
        return play(mine(step=7))

    others = set(compile_cache.rglob("*"))
    first = play(mine(step=7))
    assert (in_a_new_process(), compilations) == (first, [])
    for path in set(compile_cache.rglob("*_call_hook*")) - others:
        path.write_bytes(path.read_bytes()[:40])
    assert (in_a_new_process(), compilations) == (first, ["_call_hook"])
    assert (in_a_new_process(), compilations) == (first, [])


def test_with_nowhere_to_write_it_compiles_all_the_same(mine, monkeypatch):
    def read_only(locator):
        raise PermissionError

    play(mine())
    monkeypatch.setattr("numba.core.caching._CacheLocator.ensure_cache_path", read_only)
    assert play(mine(step=5)).total_wagered == 2500


def test_the_cache_is_in_the_users_folder_not_the_packages(mine, monkeypatch, tmp_path):
    play(mine())
    monkeypatch.delenv("NUMBA_CACHE_DIR")
    monkeypatch.setattr(cache, "user_cache_path", lambda name: tmp_path / name)
    play(mine(step=6))
    assert len(list((tmp_path / "thirtysix").rglob("*.nbc"))) == 1
