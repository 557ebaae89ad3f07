"""`thirtysix verify`."""

from typing import Annotated

from typer import Option

from thirtysix.cli.failure import fail
from thirtysix.cli.options import Json


def verify(
    server_seed: Annotated[str | None, Option(help="As revealed.")] = None,
    client_seed: Annotated[str | None, Option(help="Hashed exactly as given.")] = None,
    nonce: Annotated[int | None, Option(help="The spin's nonce, or the round's number.")] = None,
    scheme: Annotated[str, Option(help="hash-cursor or stake.com.")] = "hash-cursor",
    wheel: Annotated[str, Option(help="european or american.")] = "european",
    commitment: Annotated[str | None, Option(help="A claim to test.")] = None,
    pocket: Annotated[str | None, Option(help="A claim to test.")] = None,
    as_json: Json = False,
) -> None:
    """Check one spin from its seeds, offline."""
    from thirtysix.cli.verify_spin import check_spin
    from thirtysix.fairness.verify import Claims

    if server_seed is None or client_seed is None or nonce is None:
        fail("give --server-seed, --client-seed and --nonce")
    check_spin(server_seed, client_seed, nonce, scheme, wheel, Claims(commitment, pocket), as_json)
