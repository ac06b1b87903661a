"""Published pages that lose their last link together, which is more often a fault than a plan."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator

from crawler.engine.resume import LINK_SETTINGS, changed_settings, users_own
from crawler.engine.state import UNLINKED, CrawlState
from crawler.model import Rule, Ruling, Seed, Verdict
from crawler.store.database import Store, unpack
from crawler.store.frontier import Discovery
from crawler.store.notes import CrawlNote, PublishNote
from crawler.urls.identity import split_origin

_MANY_PAGES = 10
_SMALLEST_FOLDER = 2
_BEHIND_UNLINKED = Ruling(Verdict.EXCLUDED, "only unlinked pages link to it", Rule.UNLINKED)


def lost_together(urls: Collection[str], is_emptied: Callable[[str], bool]) -> set[str]:
    """Of the URLs that have just lost their last link, those that get the grace period."""
    if len(urls) >= _MANY_PAGES:
        return set(urls)
    sizes = Counter(folder for url in urls for folder in _folders(url))
    emptied = {
        each for each, size in sizes.items() if size >= _SMALLEST_FOLDER and is_emptied(each)
    }
    return {url for url in urls if not emptied.isdisjoint(_folders(url))}


def _folders(url: str) -> Iterator[str]:
    """Each that holds the URL, or that it is the front page of."""
    folder, path = split_origin(url.partition("?")[0])
    for segment in path.rstrip("/").split("/"):
        folder += f"{segment}/"
        yield folder


def grant_grace(store: Store, state: CrawlState, note: CrawlNote) -> None:
    """Once every published page has been asked after. It queues nothing."""
    rows = store.sql.execute(
        """SELECT id, key, evidence, id IN (SELECT id FROM unlinked)
           FROM visits CROSS JOIN urls USING (id)
           WHERE seed = ? AND rule = ? AND status NOT NULL""",
        (Seed.FORMER, Rule.UNLINKED),
    ).fetchall()
    if not rows or _is_users_doing(store, note):
        return
    fresh = [url for _, url, _, has_begun in rows if not has_begun]
    together = lost_together(fresh, lambda folder: _is_emptied(store, folder))
    for url_id, url, evidence, has_begun in rows:
        if (has_begun or url in together) and (grace := state.grace_for(url_id, evidence)):
            state.frontier.overrule(url_id, grace)
            if evidence == UNLINKED.evidence:
                _rest_on_answer(store, state, url_id)
    state.frontier.flush()


def _is_users_doing(store: Store, note: CrawlNote) -> bool:
    before = (store.load(PublishNote) or PublishNote()).settings or {}
    return not LINK_SETTINGS.isdisjoint(users_own(changed_settings(before, note.settings)))


def _is_emptied(store: Store, folder: str) -> bool:
    """Whether none of its published pages is still linked and listed, but for its front page."""
    return not store.value(
        """SELECT 1 FROM urls CROSS JOIN visits USING (id) CROSS JOIN history USING (id)
           WHERE key > ?1 AND key < ?1 || char(0x10ffff) AND verdict = ?2 AND dropped_at IS NULL
           AND substr(key, length(?1) + 1) NOT GLOB 'index.*'""",
        *(folder, Verdict.LISTED),
    )


def _rest_on_answer(store: Store, state: CrawlState, url_id: int) -> None:
    """The page did answer, so its edits are dated and its response is kept."""
    store.sql.execute("UPDATE visits SET answered = 1 WHERE id = ?", (url_id,))
    query = "SELECT links, nofollow_links FROM responses WHERE id = ?"
    links = unpack(b"".join(store.sql.execute(query, (url_id,)).fetchone()))
    state.skip(links, Discovery(Seed.FORMER, parent=url_id), _BEHIND_UNLINKED)
