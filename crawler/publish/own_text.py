"""Whether a few pages of one family say anything of their own, by their stored texts."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from statistics import median

from crawler.page.content.text import BREAK, unpack_text
from crawler.publish.lastmod.blocks import Blocks, is_image
from crawler.publish.listed import Listed
from crawler.store.database import Store, unpack
from crawler.urls.identity import identity

# In characters of a page's own: what half of the pages stay within, and what all do.
_USUAL, _MOST = 25, 200
_LABEL = 40  # in a block this short, a number is a count or a price
_FORM = 800
_MOST_LINKED = 60
_without_digits = re.compile(r"\d+").sub


def are_alike(store: Store, pages: Sequence[Listed]) -> bool:
    """Whether they are one page, but for what each takes from the page that links to it."""
    texts = []
    for page in pages:
        blocks, before = stored_blocks(store, page.id), set(stored_blocks(store, page.parent))
        if not blocks:
            return False
        echoes = sorted((text for text in before if 3 < len(text) < _MOST), key=len, reverse=True)
        new = set(blocks) - before
        texts.append({_without(text, echoes) if len(new) < _MOST else text for text in new})
    spread = Counter(text for blocks in texts for text in blocks)
    own = ([text for text in blocks if 2 * spread[text] <= len(texts)] for blocks in texts)
    return _are_few([sum(_MOST if is_image(text) else len(text) for text in each) for each in own])


def says_little(store: Store, page: Listed) -> bool:
    """Whether it adds no picture, and no more than a form's words, to the page that links to it."""
    blocks = stored_blocks(store, page.id)
    own = set(blocks).difference(stored_blocks(store, page.parent))
    return bool(blocks) and not any(map(is_image, own)) and sum(map(len, own)) <= _FORM


def are_views(store: Store, pages: Sequence[Listed]) -> bool:
    """Whether they have no title of their own, and show only what other pages do."""
    texts = {page.id: stored_blocks(store, page.id) for page in pages}
    if not all(texts.values()):
        return False
    titles = Counter(blocks[0] for blocks in texts.values())
    bare = {page.id: stored_blocks(store, _without_query(store, page.url)) for page in pages}
    repeated = sum(
        titles[blocks[0]] > 1 or list(map(_plain, bare[url_id][:1])) == [_plain(blocks[0])]
        for url_id, blocks in texts.items()
    )
    if repeated < 0.8 * len(pages):
        return False
    spread = Counter(text for blocks in texts.values() for text in set(blocks))
    sizes = []
    for page in pages:
        own = [text for text in texts[page.id] if spread[text] == 1]
        sizes.append(_size_unknown(store, own, bare[page.id], _linked(store, page) if own else []))
        if sizes[-1] > _MOST:
            return False
    return _are_few(sizes)


def would_lose_text(
    store: Store, pages: Sequence[Listed], name: str, group: Container[int]
) -> bool:
    """Whether views by the parameter `name` repeat a text found only in their `group`."""
    for page in pages:
        plain = stored_blocks(store, _without_parameter(store, page.url, name))
        plain += stored_blocks(store, _without_query(store, page.url))
        own = [
            text for text in set(stored_blocks(store, page.id)) - set(plain) if len(text) >= _LABEL
        ]
        linked = [url_id for url_id in _linked(store, page) if url_id not in group] if own else []
        if _size_unknown(store, own, plain, linked) > _MOST:
            return True
    return False


def _size_unknown(store: Store, own: list[str], bare: list[str], linked: list[int]) -> int:
    # A list's entries repeat the pages that they lead to, and its pictures stand for those.
    elsewhere = [bare, *(stored_blocks(store, url_id) for url_id in linked)]
    known = BREAK.join(map(_plain, (text for blocks in elsewhere for text in blocks)))
    unknown = [text for text in own if _plain(text) not in known]
    size = sum(len(text) for text in unknown if not is_image(text))
    return size + (_MOST if sum(map(is_image, unknown)) > len(linked) else 0)


def _are_few(sizes: Sequence[int]) -> bool:
    return median(sizes) <= _USUAL and max(sizes) < _MOST


def _plain(text: str) -> str:
    text = text.rstrip(".… ")  # a teaser is cut short
    return _without_digits("", text) if len(text) < _LABEL and not is_image(text) else text


def _without(text: str, echoes: Iterable[str]) -> str:
    for echo in () if is_image(text) else echoes:
        text = text.replace(echo, "")
    return text


def stored_blocks(store: Store, url_id: int | None) -> list[str]:
    """The title comes first. Empty if no text is stored."""
    query = "SELECT packed FROM responses CROSS JOIN texts USING (id, digest) WHERE id = ?"
    packed = store.value(query, url_id)
    return Blocks(unpack_text(packed)).texts if packed else []


def _without_query(store: Store, url: str) -> int | None:
    return _id_of(store, url.partition("?")[0])


def _without_parameter(store: Store, url: str, name: str) -> int | None:
    path, _, query = url.partition("?")
    others = "&".join(pair for pair in query.split("&") if pair.partition("=")[0] != name)
    return _id_of(store, f"{path}?{others}" if others else path)


def _id_of(store: Store, url: str) -> int | None:
    url_id: int | None = store.value("SELECT id FROM urls WHERE key = ?", identity(url))
    return url_id


def _linked(store: Store, page: Listed) -> list[int]:
    """The pages at other paths that it links to, beyond those that the start page links to."""
    query = "SELECT links FROM responses WHERE id = ?"
    path, found = page.url.partition("?")[0], []
    for url_id in unpack(store.value(query, page.id)):
        row = store.sql.execute(
            "SELECT url, depth FROM visits JOIN urls USING (id) WHERE id = ? AND answered",
            (url_id,),
        ).fetchone()
        if row and row[0].partition("?")[0] != path and row[1] not in (0, 1):
            found.append(url_id)
    return found[-_MOST_LINKED:]
