"""The back office: staff, support, finance, and changes to the tables."""

from collections.abc import Mapping
from datetime import date

from thirtysix.client.routes.base import PAGE_SIZE, Http, Routes
from thirtysix.client.steps import Flow, Stream
from thirtysix.client.sync_async import operation, streaming
from thirtysix.client.transport import Call, during, given, path
from thirtysix.replies import (
    Action,
    Credential,
    Day,
    Erasure,
    Feed,
    Freeze,
    NewCredential,
    Pause,
    PlayerSummary,
    Staff,
    StoreSettings,
    Table,
    TableChange,
)


class OfficeRoutes(Routes[Http]):
    @operation
    def get_me(self) -> Flow[Staff]:
        """The name and role of the credential in use."""
        return self._transport.get(Staff, path("me"))

    @operation
    def get_settings(self) -> Flow[StoreSettings]:
        """The time zone, today's date, each currency's decimals, and the stop-all switch."""
        return self._transport.get(StoreSettings, path("settings"))

    @operation
    def create_credential(
        self, name: str, role: str, *, expires_in: int | None = None
    ) -> Flow[NewCredential]:
        """Only this reply has its token."""
        body = given(name=name, role=role, expires_in=expires_in)
        return self._transport.reply(
            NewCredential, Call("POST", path("credentials"), body, effect="once")
        )

    @streaming
    def list_credentials(self, *, page_size: int = PAGE_SIZE) -> Stream[Credential]:
        """Those that have not been revoked, oldest first."""
        return self._list(Credential, Call("GET", path("credentials"), query={"limit": page_size}))

    @operation
    def revoke_credential(self, id: str) -> Flow[Credential]:
        """On every replica at once."""
        call = Call("DELETE", path("credentials", id), effect="repeatable")
        return self._transport.reply(Credential, call)

    @streaming
    def list_actions(
        self,
        *,
        by: str | None = None,
        player: str | None = None,
        action: str | None = None,
        start: date | None = None,
        end: date | None = None,
        page_size: int = PAGE_SIZE,
    ) -> Stream[Action]:
        """The changes that staff and commands made, newest first."""
        query = given(by=by, player=player, action=action, limit=page_size, **during(start, end))
        return self._list(Action, Call("GET", path("actions"), query=query))

    @streaming
    def list_players(
        self,
        *,
        search: str | None = None,
        customer: str | None = None,
        currency: str | None = None,
        page_size: int = PAGE_SIZE,
    ) -> Stream[PlayerSummary]:
        """`search` is the start of an id or a customer."""
        query = given(search=search, customer=customer, currency=currency, limit=page_size)
        return self._list(PlayerSummary, Call("GET", path("players"), query=query))

    @operation
    def freeze_player(self, player: str, reason: str) -> Flow[Freeze]:
        """Stop the bets and transfers of all of this customer's players."""
        return self._freeze("POST", player, reason)

    @operation
    def unfreeze_player(self, player: str, reason: str) -> Flow[Freeze]:
        """An exclusion stays as it is."""
        return self._freeze("DELETE", player, reason)

    @operation
    def erase_player(self, player: str) -> Flow[Erasure]:
        """Forget the customer's id, and the reasons given about them."""
        call = Call("POST", path("players", player, "erase"), effect="repeatable")
        return self._transport.reply(Erasure, call)

    @operation
    def read_feed(
        self,
        cursor: str | None = None,
        *,
        type: str | None = None,
        table: str | None = None,
        min_payout: int | None = None,
        start: date | None = None,
        end: date | None = None,
        page_size: int = PAGE_SIZE,
    ) -> Flow[Feed]:
        """A page of every entry in the store, oldest first. Keep its `next` for the next call."""
        filters = given(type=type, table=table, min_payout=min_payout, **during(start, end))
        query = given(cursor=cursor, limit=page_size, **filters)
        return self._transport.reply(Feed, Call("GET", path("entries"), query=query))

    @streaming
    def get_daily_report(
        self, *, start: date | None = None, end: date | None = None
    ) -> Stream[Day]:
        """Each day and currency from `start` up to `end`, in the operator's time zone."""
        return self._list(Day, Call("GET", path("reports", "daily"), query=during(start, end)))

    @operation
    def set_table(self, table: str, settings: Mapping[str, object]) -> Flow[Table]:
        """Add a table, or replace all of its settings. They are named as in a tables file."""
        call = Call("PUT", path("tables", table), dict(settings), effect="repeatable")
        return self._transport.reply(Table, call)

    @operation
    def remove_table(self, table: str) -> Flow[TableChange]:
        """Its open round is void, and its stakes are refunded."""
        return self._transport.reply(
            TableChange, Call("DELETE", path("tables", table), effect="once")
        )

    @operation
    def preview_table(self, table: str, settings: Mapping[str, object] | None) -> Flow[TableChange]:
        """What these settings would change, or with None, what removing the table would."""
        body = {"settings": None if settings is None else dict(settings)}
        return self._transport.reply(
            TableChange, Call("POST", path("tables", table, "preview"), body)
        )

    @operation
    def pause_all(self) -> Flow[Pause]:
        """Take no new bets at any table."""
        return self._transport.reply(Pause, Call("POST", path("pause"), effect="repeatable"))

    @operation
    def resume_all(self) -> Flow[Pause]:
        """A table that was paused by itself stays so."""
        return self._transport.reply(Pause, Call("DELETE", path("pause"), effect="repeatable"))

    def _freeze(self, method: str, player: str, reason: str) -> Flow[Freeze]:
        route = path("players", player, "freeze")
        return self._transport.reply(
            Freeze, Call(method, route, {"reason": reason}, effect="repeatable")
        )
