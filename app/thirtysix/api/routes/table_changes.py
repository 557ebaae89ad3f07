"""Changing and pausing tables while they are in play."""

from thirtysix.api.guarded_route import router

routes = router("tables")
