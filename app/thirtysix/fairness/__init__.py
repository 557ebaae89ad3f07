"""Draws, seeds, hash chains and receipts. Pure: no I/O, clock or randomness."""
