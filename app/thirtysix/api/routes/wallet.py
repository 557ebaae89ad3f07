"""Launching the felt from an operator's site, and the calls to their wallet."""

from thirtysix.api.guarded_route import router

routes = router("wallet")
