"""The two ways in which a game speaks: it notes an event, or refuses an action.

Both take a template and plain values, not finished text, because compiled code has no text: there
a note does nothing, and a refusal only stops the sample, which CPython then replays for its words.
"""

from collections.abc import Callable
from numbers import Real
from string import Formatter
from typing import NamedTuple, NoReturn, Protocol, TypeVar

from thirtysix.sim.cards.deck import card_text
from thirtysix.sim.errors import BrokenRule
from thirtysix.sim.money import Money

T = TypeVar("T")


class Event(NamedTuple):
    """One thing that happened at the table. Samples and rounds count from 1."""

    strategy: str
    sample: int
    round: int
    text: str


class Audience(Protocol):
    listener: Callable[[str], None] | None
    decimals: int


class _GameFormatter(Formatter):
    """Adds the formats `{:money}` and `{:card}`."""

    def __init__(self, decimals: int) -> None:
        self._money = Money(decimals)

    def format_field(self, value: int, format_spec: str) -> str:
        if format_spec == "money":
            return self._money.text(value)
        if format_spec == "card":
            return card_text(value)
        return format(value, format_spec)


def note(audience: Audience, template: str, *values: object) -> None:
    if audience.listener is not None:
        audience.listener(_GameFormatter(audience.decimals).format(template, *values))


def when_heard(audience: Audience, action: Callable[[T], object], value: T) -> bool:
    """Do what only a listener could notice, if there is one. Compiled code has none."""
    if audience.listener is not None:
        action(value)
    return audience.listener is not None


def refuse(template: str, *values: object) -> NoReturn:
    raise BrokenRule(template.format(*values))


def refuse_stake(audience: Audience, template: str, *values: object) -> NoReturn:
    """As `refuse`, for a message with amounts of money in it."""
    raise BrokenRule(_GameFormatter(audience.decimals).format(template, *values))


def check_number(value: object, wanted: str) -> None:
    """Compiled code skips this: there, nothing else would have compiled."""
    if not isinstance(value, (float, int, Real)):  # the first two are quick to test
        refuse("{}, not {!r}", wanted, value)
