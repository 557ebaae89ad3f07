"""Strings in compiled code: a word is a 64-bit hash, which can only be stored and compared."""

import operator
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

from thirtysix.sim.compiler.backend import CELL, extending, imputils, types

NO_WORD = 0


@dataclass(frozen=True)
class Word:
    text: str

    @property
    def code(self) -> int:
        digest = blake2b(self.text.encode(errors="surrogatepass"), digest_size=8).digest()
        return int.from_bytes(digest, signed=True) or NO_WORD + 1


class WordType(types.Type):  # type: ignore[misc]
    pass


WORD = WordType("str")


def with_words(constant: object) -> object:
    """The constant, with its strings as words."""
    if type(constant) is tuple:
        return tuple(map(with_words, constant))
    return Word(constant) if type(constant) is str else constant


def _define_comparison(compare: object, symbol: str) -> None:
    def typer(left: Any, right: Any) -> Any:
        return types.boolean if left == right == WORD else None

    extending.type_callable(compare)(lambda context: typer)
    extending.lower_builtin(compare, WordType, WordType)(
        lambda context, builder, signature, words: builder.icmp_signed(symbol, *words)
    )


def _define_truth(test: object, symbol: str) -> None:
    """As in `if table.pocket:`, which compares with the empty string."""
    extending.type_callable(test)(lambda _: lambda word: types.boolean if word == WORD else None)
    extending.lower_builtin(test, WordType)(
        lambda _, builder, __, words: builder.icmp_signed(symbol, words[0], CELL(Word("").code))
    )


extending.register_model(WordType)(
    lambda models, word_type: extending.models.PrimitiveModel(models, word_type, CELL)
)
extending.typeof_impl.register(Word)(lambda word, context: WORD)
imputils.lower_constant(WordType)(lambda context, builder, word_type, word: CELL(word.code))
_define_comparison(operator.eq, "==")
_define_comparison(operator.ne, "!=")
_define_truth(bool, "!=")
_define_truth(operator.not_, "==")
