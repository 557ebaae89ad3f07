"""A player's seeds: the first pair, rotation, and replacement after a rewind."""

from typing import NamedTuple

from thirtysix.fairness.draw import commit
from thirtysix.house.entries import Desk, Entry
from thirtysix.house.player import Actor, Player


class FreshSeeds(NamedTuple):
    seed_id: str
    next_seed_id: str
    client_seed: str


def rotate(player: Player, desk: Desk, client_seed: str, by: Actor, next_seed_id: str) -> Entry:
    """Reveal the active seed, and activate the one that was committed before `client_seed` came."""
    revealed = _revealed(player, desk)
    activate(player, FreshSeeds(player.next_seed_id, next_seed_id, client_seed), by)
    return desk.enter(player, "rotation", {"revealed": revealed, "seed": player.seed(desk.vault)})


def reseed(player: Player, desk: Desk, fresh: FreshSeeds, token_epoch: str) -> Entry:
    """Retire both seeds, whose results the player may have seen, and revoke the tokens."""
    revealed = _revealed(player, desk)
    activate(player, fresh, "server")
    player.token_epoch = token_epoch
    return desk.enter(player, "reseed", {"revealed": revealed, "seed": player.seed(desk.vault)})


def activate(player: Player, seeds: FreshSeeds, source: str) -> None:
    player.seed_id, player.next_seed_id, player.client_seed = seeds
    player.client_seed_source = source
    player.next_nonce = 1


def _revealed(player: Player, desk: Desk) -> dict[str, object]:
    server_seed = desk.vault.server_seed(player.seed_id)
    return {
        "server_seed": server_seed,
        "commitment": commit(server_seed),
        "client_seed": player.client_seed,
        "spins": player.next_nonce - 1,
    }
