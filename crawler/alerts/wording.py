"""An open alert in words."""

from crawler.advice import describe
from crawler.alerts.subjects import Topic, commonest_cause, subjects
from crawler.alerts.troubles import ON_PARENT
from crawler.model import Verdict
from crawler.settings.tracking import AlertKind
from crawler.store.database import Store
from crawler.store.results import visit_of
from crawler.text import counted
from crawler.urls.sections import Spread, readable

_TROUBLES: dict[str, str] = {
    AlertKind.NOINDEX: "became noindex",
    AlertKind.BLOCKED: "became blocked",
    AlertKind.CANONICALISED: "became canonicalised",
    AlertKind.BROKEN: "broke",
    AlertKind.UNLINKED: "became unlinked",
    AlertKind.LOGIN: "went behind a login",
    AlertKind.REDIRECTED: "began to redirect",
    AlertKind.TITLE_LOST: "lost their title",
    AlertKind.CANONICAL_LOST: "lost their canonical",
}


def message(store: Store, origin: str, topic: Topic, count: int) -> str:
    cause, sharing = commonest_cause(store, topic)
    if topic.kind == AlertKind.AUDIT:
        from crawler.audit.catalogue import CHECKS

        title = CHECKS[topic.section].title if topic.section in CHECKS else topic.section
        errors = counted(count, "new error")
        return f"The audit found {errors}: {title} ({topic.section})"
    if topic.kind == AlertKind.START_PAGE:
        kind, _, cause = cause.partition(": ")
        return f"The start page {_TROUBLES[kind]}: {cause}"
    text = f"{_pages(store, topic, count)} {_TROUBLES[topic.kind]}"
    if cause.endswith(ON_PARENT):
        text += f", or are linked only from pages that did: {cause.removesuffix(f' {ON_PARENT}')}"
    elif cause:
        text += f": {cause}" if sharing > count / 2 else f". For one, {cause}"
    if topic.kind == AlertKind.UNLINKED:
        front = visit_of(store, origin + topic.section)
        if (
            front
            and front.ruling
            and front.ruling.verdict not in (Verdict.LISTED, Verdict.EXCLUDED)
        ):
            text += f". {readable(topic.section)} itself: {describe(front.ruling)}"
    return text


def _pages(store: Store, topic: Topic, count: int) -> str:
    if topic.section != "/":
        return f"{counted(count, 'page')} under {readable(topic.section)}"
    spread = Spread()
    for url, _ in subjects(store, topic):
        spread.add(url)
    return str(spread)
