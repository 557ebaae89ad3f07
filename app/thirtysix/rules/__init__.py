"""The rule book: keys, wheels, limits and settlement. Pure: no I/O, clock or randomness."""
