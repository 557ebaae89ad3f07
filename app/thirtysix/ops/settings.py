"""Settings, from flags first and then from THIRTYSIX_* variables."""

import os
import re
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from thirtysix.engine.options import Options
from thirtysix.ops.failure import Failure
from thirtysix.store.database import Location

STORE_FILE = "thirtysix.db"


def _split(value: object) -> object:
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return value


_List = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]
_Secret = Annotated[str | None, Field(min_length=32, repr=False)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="THIRTYSIX_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(8036, ge=0, le=65535)
    data: Path | None = None
    database: str | None = Field(None, repr=False)
    tables: Path | None = None
    workers: int = Field(1, ge=1, le=256)
    demo: bool = False
    operator_key: _Secret = None
    secret: _Secret = None
    public_rate: float = Field(200, ge=0, allow_inf_nan=False)
    cors_origins: _List = ()
    trusted_proxies: _List = ()
    log_level: Annotated[Literal["info", "warning", "error"], BeforeValidator(str.lower)] = "info"
    root_path: str = ""
    public_url: str | None = None
    frame_ancestors: _List = ()
    timezone: ZoneInfo = ZoneInfo("UTC")
    wallet_url: str | None = Field(None, repr=False)
    wallet_secret: str | None = Field(None, repr=False)
    beacon_urls: _List = ()
    beacon_chain: Path | None = None

    @property
    def options(self) -> Options:
        return Options(
            self.timezone, self.wallet_url, self.wallet_secret, self.beacon_urls, self.beacon_chain
        )

    @property
    def data_folder(self) -> Path:
        if self.data is not None:
            return self.data.expanduser()
        return user_data_path("thirtysix", appauthor=False) / ("demo" if self.demo else "real")

    @property
    def location(self) -> Location:
        return self.database or self.data_folder / STORE_FILE

    @field_validator("database")
    @classmethod
    def _postgres_url(cls, url: str | None) -> str | None:
        if url is not None and not url.startswith(("postgresql://", "postgres://")):
            raise ValueError("it should start with postgresql:// (for SQLite, use --data)")
        return url

    @field_validator("operator_key")
    @classmethod
    def _fits_a_header(cls, key: str | None) -> str | None:
        if key is not None and not re.fullmatch(r"[!-~]([ -~]*[!-~])?", key):
            raise ValueError("it should be printable ASCII, with no space or newline at its ends")
        return key

    @field_validator("cors_origins", "frame_ancestors")
    @classmethod
    def _origins(cls, origins: tuple[str, ...]) -> tuple[str, ...]:
        origins = tuple(origin.rstrip("/").lower() for origin in origins)
        for origin in origins:
            if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/\s*]+", origin):
                raise ValueError(f"{origin!a} should be an origin, like https://casino.example")
        return origins

    @field_validator("trusted_proxies")
    @classmethod
    def _networks(cls, proxies: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(str(ip_network(proxy, strict=False)) for proxy in proxies)


def read_settings(**flags: Any) -> Settings:
    """A flag that was not given is None."""
    given = {name: value for name, value in flags.items() if value is not None}
    try:
        settings = Settings(**given)
    except ValidationError as error:
        # Only the messages: the error itself would print the values, secrets among them.
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        source = f"--{name}" if name in given else f"THIRTYSIX_{name.upper()}"
        raise Failure(f"{source}: {fault['msg'].removeprefix('Value error, ')}") from None
    return settings


def store_settings(data: Path | None, database: str | None = None) -> Settings:
    """For a command that works on one store. --data names it, whatever THIRTYSIX_DATABASE says."""
    if data is not None and database is not None:
        raise Failure("give --data or --database, not both")
    settings = read_settings(data=data, database=database)
    return settings if data is None else settings.model_copy(update={"database": None})


def unknown_variables() -> list[str]:
    """Most are misspelt settings. They are no error: Kubernetes adds its own with this prefix."""
    known = {f"THIRTYSIX_{name.upper()}" for name in Settings.model_fields}
    given = {name.upper() for name in os.environ}
    return sorted(name for name in given - known if name.startswith("THIRTYSIX_"))
