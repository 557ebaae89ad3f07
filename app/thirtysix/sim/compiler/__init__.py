"""Runs plain Python objects as machine code, through Numba.

An object, with all that it refers to, is copied into an image: one array of 64-bit cells. Its
methods are compiled from their own bytecode to work on that array. So the games and strategies
are written once, in ordinary Python, and know nothing of this package.

    image       objects to cells, and the Numba type that describes them
    freezer     functions to self-contained copies, each with a fingerprint
    structs     how compiled code reaches fields and methods
    containers  how it reads lists and dicts
    words       strings, as 64-bit codes
    primitives  the few functions that mean something else when compiled
    pipeline    the compiler passes
    guards      the checks that keep a strategy's compiled results equal to CPython's
    cache       compiled code on disk
    engine      the compiled engine: a game and a strategy, joined
"""
