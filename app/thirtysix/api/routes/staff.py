"""Staff credentials, and the log of what staff did."""

from thirtysix.api.guarded_route import router

routes = router("staff")
