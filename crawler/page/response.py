"""A response as every fetcher hands it over."""

from msgspec import Struct
from multidict import MultiMapping


class Response(Struct, frozen=True):
    status: int
    headers: MultiMapping[str]
    media_type: str = ""
    charset: str = ""
    body: bytes = b""  # decompressed; empty where it was not needed
    seconds: float = 0.0
