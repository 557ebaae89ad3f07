from tests.sim.script import compile_cache

__all__ = ["compile_cache"]
