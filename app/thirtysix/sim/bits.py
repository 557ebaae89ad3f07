"""Sets of small numbers, as the bits of an integer. Compiled, each function is one instruction."""

WORD_BITS = 63  # as many as a machine integer holds without its sign


def lowest_bit(bits: int) -> int:
    """The least number in a set that is not empty."""
    return (bits & -bits).bit_length() - 1


def bit_count(bits: int) -> int:
    return bits.bit_count()
