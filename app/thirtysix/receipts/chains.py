"""Hash chains: each round's seed hashes to the seed of the round before."""

from thirtysix.receipts.draw import commit


def earlier_link(link: str, steps: int) -> str:
    """The link `steps` rounds before this one. One step before the first is the commitment."""
    for _ in range(steps):
        link = commit(link)
    return link
