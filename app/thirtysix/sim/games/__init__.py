"""The games. Each has a table for the strategy, a dealer for the rest, and built-in strategies."""

from collections.abc import Mapping
from pathlib import Path

from thirtysix.rules.tables import Table as TableSettings
from thirtysix.rules.tables_file import MAX_BYTES, BadTablesFile, read_tables
from thirtysix.sim.errors import SimulationError, choose_from
from thirtysix.sim.game import Game
from thirtysix.sim.games.blackjack import Blackjack
from thirtysix.sim.games.craps import Craps
from thirtysix.sim.games.roulette import Roulette
from thirtysix.sim.games.stud import CaribbeanStud

GAMES: dict[str, type[Game]] = {
    game.name: game for game in (Roulette, Craps, Blackjack, CaribbeanStud)
}


def open_game(
    name: str, rules: Mapping[str, object], tables: Mapping[str, TableSettings] | None = None
) -> Game:
    if name not in GAMES:
        raise SimulationError(f"there is no game {name!r}{choose_from(name, GAMES)}")
    if tables and name != Roulette.name:
        raise SimulationError(f"a tables file describes roulette tables, not {name}")
    game = Roulette(tables) if tables else GAMES[name]()
    game.set_rules(rules)
    return game


def tables_in(file: str | Path | None) -> dict[str, TableSettings] | None:
    if file is None:
        return None
    try:
        with Path(file).open("rb") as opened:
            return read_tables(opened.read(MAX_BYTES + 1))  # enough to be refused, if it is endless
    except OSError as error:
        raise SimulationError(f"cannot read {file}: {error.strerror}") from error
    except BadTablesFile as error:
        raise SimulationError(f"{file}: {error}") from error
