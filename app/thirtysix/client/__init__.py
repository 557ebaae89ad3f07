"""A client that checks what the house tells it. Import its names from `thirtysix`."""

import httpx

from thirtysix.client.errors import Cheated as Cheated
from thirtysix.client.errors import Conflict as Conflict
from thirtysix.client.errors import Denied as Denied
from thirtysix.client.errors import Error as Error
from thirtysix.client.errors import Invalid as Invalid
from thirtysix.client.errors import NotFound as NotFound
from thirtysix.client.errors import OutcomeUnknown as OutcomeUnknown
from thirtysix.client.errors import Refused as Refused
from thirtysix.client.errors import Unavailable as Unavailable
from thirtysix.client.routes.accounts import AccountRoutes
from thirtysix.client.routes.office import OfficeRoutes
from thirtysix.client.routes.play import PlayRoutes
from thirtysix.client.routes.service import ServiceRoutes
from thirtysix.client.routes.tables import TableRoutes
from thirtysix.client.routes.wallet import WalletRoutes
from thirtysix.client.sync_async import Awaiting, Blocking


class Client(
    AccountRoutes[httpx.Client],
    PlayRoutes[httpx.Client],
    TableRoutes[httpx.Client],
    OfficeRoutes[httpx.Client],
    WalletRoutes[httpx.Client],
    ServiceRoutes[httpx.Client],
    Blocking,
):
    """A method for each route. Threads may share one. Use it in a `with`, or close it."""


class AsyncClient(
    AccountRoutes[httpx.AsyncClient],
    PlayRoutes[httpx.AsyncClient],
    TableRoutes[httpx.AsyncClient],
    OfficeRoutes[httpx.AsyncClient],
    WalletRoutes[httpx.AsyncClient],
    ServiceRoutes[httpx.AsyncClient],
    Awaiting,
):
    """The same methods as Client, to `await` or to read with `async for`."""
