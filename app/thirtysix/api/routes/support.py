"""Finding, freezing and erasing players."""

from thirtysix.api.guarded_route import router

routes = router("support")
