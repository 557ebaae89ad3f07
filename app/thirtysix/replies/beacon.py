"""Replies about beacon rounds."""

from pydantic import Field

from thirtysix.replies.base import Hash, Reply


class Seal(Reply):
    seal: str = Field(description="A JWS. Its `digest` is the SHA-256 of `receipts`, joined.")
    receipts: list[Hash] = Field(description="The hash of each slip's receipt, sorted.")
