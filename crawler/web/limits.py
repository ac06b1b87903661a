"""How much a report holds. The page says where it has left something to the exports."""

from msgspec import Struct


class Limits(Struct, frozen=True):
    urls: int = 250_000  # browsers cannot scroll a much taller table
    links: int = 15_000_000
    inlinks: int = 1_000  # linking pages for each URL
    findings: int = 5_000  # for each check
    sources: int = 500  # pages to edit for each finding


LIMITS = Limits()
