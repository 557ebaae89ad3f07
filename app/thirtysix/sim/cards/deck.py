"""A card is a number from 0 to 51: four twos, then four threes, and so on up to the aces."""

DECK = 52
JACK, QUEEN, KING, ACE = 11, 12, 13, 14

_RANKS = "23456789TJQKA"
_SUITS = "cdhs"


def rank_of(card: int) -> int:
    """From 2 to 14, the ace."""
    return (card >> 2) + 2


def suit_of(card: int) -> int:
    return card & 3


def card_text(card: int) -> str:
    """As in `As` for the ace of spades, or `Td` for the ten of diamonds."""
    return _RANKS[rank_of(card) - 2] + _SUITS[suit_of(card)]
