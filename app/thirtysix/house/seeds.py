"""A player's seeds: the first pair, rotation, and replacement after a rewind."""

from typing import NamedTuple

from thirtysix.house.entries import Entry, EntrySigner
from thirtysix.house.player import Actor, Player
from thirtysix.receipts import payloads
from thirtysix.receipts.draw import commit


class FreshSeeds(NamedTuple):
    seed_id: str
    next_seed_id: str
    client_seed: str


def rotate(
    player: Player, signer: EntrySigner, client_seed: str, by: Actor, next_seed_id: str
) -> Entry:
    """Reveal the active seed, and activate the one that was committed before `client_seed` came."""
    revealed = _revealed(player, signer)
    activate(player, FreshSeeds(player.next_seed_id, next_seed_id, client_seed), by)
    return signer.enter(
        player, {"type": "rotation", "revealed": revealed, "seed": player.seed(signer.secrets)}
    )


def reseed(player: Player, signer: EntrySigner, fresh: FreshSeeds, token_epoch: str) -> Entry:
    """Retire both seeds, whose results the player may have seen, and revoke the tokens."""
    revealed = _revealed(player, signer)
    activate(player, fresh, "server")
    player.token_epoch = token_epoch
    return signer.enter(
        player, {"type": "reseed", "revealed": revealed, "seed": player.seed(signer.secrets)}
    )


def activate(player: Player, seeds: FreshSeeds, source: str) -> None:
    player.seed_id, player.next_seed_id, player.client_seed = seeds
    player.client_seed_source = source
    player.next_nonce = 1


def _revealed(player: Player, signer: EntrySigner) -> payloads.Revealed:
    server_seed = signer.secrets.server_seed(player.seed_id)
    return {
        "server_seed": server_seed,
        "commitment": commit(server_seed),
        "client_seed": player.client_seed,
        "spins": player.next_nonce - 1,
    }
