"""How the site answered under its other scheme, and with or without `www.`."""

from msgspec import Struct

from crawler.store.database import Store
from crawler.store.notes import Note


class VariantAnswer(Struct, frozen=True):
    url: str
    status: int
    location: str = ""  # resolved


class VariantsNote(Note, kw_only=True):
    stored_as = "VariantsNote"

    crawl: int
    answers: tuple[VariantAnswer, ...] = ()


def variant_answers(store: Store, crawl: int) -> tuple[VariantAnswer, ...]:
    note = store.load(VariantsNote)
    return note.answers if note and note.crawl == crawl else ()
