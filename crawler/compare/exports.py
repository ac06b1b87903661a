"""The pages of an export: ours, or Screaming Frog's in any of its languages."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

import msgspec

from crawler.compare.pages import KnownPage, head_of
from crawler.model import Directive, Pointer, Verdict
from crawler.timeline.fields import Field, Fields, Measure, Value, hreflang_field
from crawler.tools.lists.claims import Claim, claim_of, claimed_cells, makes_claims
from crawler.urls.identity import Cleaner, identity, join, split_origin
from crawler.urls.site import Site, is_same_site
from sitemap_writer.reading import Row
from sitemap_writer.reading.tables.headers import TITLE, fold

_DESCRIPTION = "(meta)?(description|beschreibung|descripcion|descrizione|descricao)1?"
_LENGTH = "(length|lange|longueur|longitud|lunghezza|comprimento)"
# These match headings once they are folded.
_HEADINGS = {
    Field.TITLE: "|".join(TITLE),
    Field.DESCRIPTION: _DESCRIPTION,
    Field.H1: "h11?",
    Field.CANONICAL: r"(?!.*http)\D*[ck]anoni\D*1|canonical(url)?",
    Field.HREFLANG: "hreflang",
    Field.VERDICT: "verdict",
    Measure.WORDS: "wordcount|wortanzahl|anzahlderworter|nombredemots|recuentodepalabras"
    "|conteggio(delle)?parole|contagemdepalavras",
    Measure.DEPTH: "crawldepth|crawl(ing)?tiefe|crawlprofondeur|profondeur(decrawl|dexploration)"
    "|niveldeprofundidad|profonditadiscansione|profundidadederastreamento",
    Measure.INLINKS: "(unique|eindeutige|einzigartige)inlinks|inlinks(unicos|unici|univoci)"
    "|liensentrantsuniques|enlacesinternosunicos",
    "tag": r"metarobots\d*",
    "header": r"xrobotstag\d*",
    "length": f"{_DESCRIPTION}{_LENGTH}|h11{_LENGTH}",
}
_VERDICTS = {each.value for each in Verdict}
_BY_CLASS = {3: Verdict.REDIRECTED, 4: Verdict.CLIENT_ERROR, 5: Verdict.SERVER_ERROR}
_BY_REASON = (
    ("noindex", Verdict.NOINDEX),
    ("[ck]anoni", Verdict.CANONICALISED),
    ("redir|weiterleit|umgeleit|reindirizz", Verdict.REDIRECTED),
)
# What a CSV export puts before anything that a spreadsheet would take for a formula.
_DEFUSING = re.compile(r"""\A'(?=\s*[=+\-@＝＋－＠])|(?<=;)'(?="*(?:[=+\-@＝＋－＠]|\Z))""")
_WHOLE_NUMBER = re.compile(r"(\d{1,9}|\d{1,3}(?:[\s,.']\d{3}){1,2})(?:[.,]0{1,2})?")
_decode = msgspec.msgpack.Decoder(KnownPage).decode


class ExportPages:
    """It reads all of `rows` at once, into a table of `scratch`."""

    def __init__(
        self, rows: Iterable[Row], ours: Site, clean: Cleaner, scratch: sqlite3.Connection
    ) -> None:
        self.notes: list[str] = []
        self.has_fields = False  # as with a sitemap or a plain list
        self.is_foreign, self.is_audited, self.knows_headers = True, False, False
        self._sql, self._clean = scratch, clean
        self._bases, self._own_rows = Counter[str](), 0
        scratch.execute("CREATE TABLE rows (url, is_page, objection, page)")
        scratch.executemany("INSERT INTO rows VALUES (?, ?, ?, ?)", self._read(rows, ours))
        # Rows of our own site settle it, as an export may hold other hosts too.
        is_ours = self._own_rows or not self._bases
        self.site = ours if is_ours else Site(self._bases.most_common(1)[0][0])

    def claims(self) -> Iterator[tuple[str, Claim]]:
        rows = self._sql.execute("SELECT url, is_page, objection FROM rows")
        return ((url, Claim(bool(is_page), objection)) for url, is_page, objection in rows)

    def pages(self) -> Iterator[KnownPage]:
        """The site's own, the indexable ones first."""
        for wanted in ("ISNULL", "NOTNULL"):
            query = f"SELECT url, page FROM rows WHERE is_page AND objection {wanted}"
            for url, packed in self._sql.execute(query):
                if self.site.owns(url):
                    yield _decode(packed)

    def _read(self, rows: Iterable[Row], ours: Site) -> Iterator[tuple[object, ...]]:
        for row in rows:
            url = ours.to_public(self._clean(row.url))
            claim = claim_of(url, row.cells)
            columns = _columns(tuple(row.cells))
            self.has_fields = self.has_fields or bool(columns) or makes_claims(row.cells)
            self.is_foreign &= Field.VERDICT not in columns
            self.knows_headers |= "header" in columns
            cells = {name: [_text(row.cells[each]) for each in of] for name, of in columns.items()}
            fields = self._fields(url, claimed_cells(row.cells), claim, cells) if url else {}
            self.is_audited |= Measure.WORDS in fields
            if _is_staged(url, fields, ours):
                claim, fields[Field.VERDICT] = Claim(claim.is_page, None), Verdict.LISTED.value
            if url and claim.is_page and not claim.objection:
                origin = split_origin(url)[0]
                base = origin + ours.base.removeprefix(ours.origin)  # ours may lie in a folder
                self._bases[base if url.startswith(base) else f"{origin}/"] += 1
                self._own_rows += ours.owns(url)
            page = KnownPage(url, fields, not claim.objection)
            yield url, *claim, msgspec.msgpack.encode(page)

    def _fields(
        self, url: str, said: Mapping[str, str], claim: Claim, cells: Mapping[str, list[str]]
    ) -> dict[str, Value]:
        status = _number(said.get("status", ""))
        verdict = _verdict(cells.get(Field.VERDICT, [""])[0], said, claim, status)
        fields: dict[str, Value] = {Field.VERDICT: verdict} if verdict else {}
        if status is not None and verdict != Verdict.BLOCKED:
            fields[Field.STATUS] = status
        if status == 200 or (status is None and not claim.objection):
            fields |= self._head(url, cells) | self._audited(cells)
            for name in (Measure.WORDS, Measure.DEPTH, Measure.INLINKS):
                if name in cells and (count := _number(cells[name][0])) is not None:
                    fields[name] = count
        return fields

    def _head(self, url: str, cells: Mapping[str, list[str]]) -> dict[str, Value]:
        directives = [Directive("robots", each) for each in cells.get("tag", ())]
        directives += [Directive("", each) for each in cells.get("header", ())]
        canonical = cells.get(Field.CANONICAL, [""])[0]
        named = [Pointer(self._clean(join(url, canonical)), "")] if canonical else []
        head = head_of(cells.get(Field.TITLE, [""])[0], directives, named)
        known = {*cells, Field.ROBOTS} if "tag" in cells else cells
        return {name: value for name, value in head.items() if name in known}

    def _audited(self, cells: Mapping[str, list[str]]) -> dict[str, Value]:
        """Without --audit, our export leaves the counts empty too, where a missing text has 0."""
        counts = [*cells.get("length", ()), *cells.get(Measure.WORDS, ())]
        was_read = not counts or any(counts)
        fields: dict[str, Value] = {
            name: cells[name][0] or None
            for name in (Field.DESCRIPTION, Field.H1, Field.HREFLANG)
            if name in cells and (was_read or cells[name][0])
        }
        if versions := fields.get(Field.HREFLANG):
            pairs = (each.rpartition(" ") for each in str(versions).split(" | "))
            fields[Field.HREFLANG] = hreflang_field((code, url) for code, _, url in pairs)
        return fields


def _is_staged(url: str, fields: Fields, ours: Site) -> bool:
    """Whether it is on another host, and all that keeps it out is a canonical to its twin here."""
    if fields.get(Field.VERDICT) != Verdict.CANONICALISED or is_same_site(url, ours.base):
        return False
    canonical = str(fields.get(Field.CANONICAL) or url)
    return identity(canonical) == identity(ours.origin + split_origin(url)[1])


def _verdict(ours: str, said: Mapping[str, str], claim: Claim, status: int | None) -> str | None:
    """None where the row does not tell, as with 200 and no word on indexability."""
    if ours in _VERDICTS:
        return None if ours in (Verdict.EXCLUDED, Verdict.QUEUED) else ours
    reason = fold(said.get("reason", ""))
    if said.get("indexability") and not claim.objection:
        return Verdict.LISTED.value
    if "robotstxt" in reason:
        return Verdict.BLOCKED.value
    if status == 0:
        return Verdict.NO_RESPONSE.value if reason else None
    by_reason = (verdict for words, verdict in _BY_REASON if re.search(words, reason))
    verdict = _BY_CLASS.get((status or 0) // 100) or next(by_reason, None)
    return verdict.value if verdict else None


def _text(cell: str) -> str:
    return " ".join((_DEFUSING.sub("", cell) if "'" in cell else cell).split())


def _number(cell: str) -> int | None:
    if cell.isascii() and cell.isdigit() and len(cell) < 10:
        return int(cell)
    match = _WHOLE_NUMBER.fullmatch(cell)
    return int(re.sub(r"\D", "", match[1])) if match else None


@lru_cache(16)
def _columns(headings: tuple[str, ...]) -> dict[str, list[str]]:
    found = {
        name: [heading for heading in headings if re.fullmatch(names, fold(heading))]
        for name, names in _HEADINGS.items()
    }
    return {name: of for name, of in found.items() if of}
