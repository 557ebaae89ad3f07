"""What one serving process needs to know."""

from dataclasses import dataclass, field

from thirtysix.engine.open_store import Location


@dataclass(frozen=True)
class Config:
    location: Location = field(repr=False)  # a URL may hold a password
    secret: str = field(repr=False)
    operator_key: str = field(repr=False)
    public_rate: float = 200
    cors_origins: tuple[str, ...] = ()
    log_level: str = "info"
