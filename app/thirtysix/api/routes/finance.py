"""The feed of all entries, and the daily report."""

from thirtysix.api.guarded_route import router

routes = router("finance")
