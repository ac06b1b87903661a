"""One run's look at the alerts: which are new, which still open, and which over."""

import shlex
from collections.abc import Iterator

from msgspec import field
from msgspec.structs import replace

from crawler.alerts import subjects
from crawler.alerts.pages import NewTroubles, note_recoveries
from crawler.alerts.silence import Silence
from crawler.alerts.site_wide import certificate_alert, robots_alert, rules_of
from crawler.alerts.subjects import Topic
from crawler.alerts.wording import message
from crawler.model import DAY
from crawler.publish.summary import Alert, AlertsNote
from crawler.settings.all import Settings
from crawler.settings.tracking import AlertKind
from crawler.store.database import Store
from crawler.store.notes import CrawlNote, Note
from crawler.text import timestamp
from crawler.timeline.recording import robots_text
from crawler.urls.identity import split_origin

_SHOWN_URLS = 3
_STRAGGLERS = 0.1  # an alert is over though this share of its pages never comes back


class ReviewNote(Note, kw_only=True):
    """What the next review compares with."""

    stored_as = "ReviewNote"

    started_at: int | None = None  # of the crawl
    robots_rules: str | None = None
    earlier_rules: str | None = None  # before the last change
    rules_changed_at: int = 0
    checks: list[str] = field(default_factory=list)  # whose errors are known


class Review:
    """Run it once the timeline has the crawl. A trial is told what it found, and keeps nothing."""

    def __init__(self, store: Store, crawl: CrawlNote, settings: Settings) -> None:
        self._store = store
        self._crawl = crawl
        self._settings, self._tracking = settings, settings.tracking
        self._silence = Silence(settings.tracking.silence_alert)
        self._origin = split_origin(crawl.site)[0]
        self._note = store.load(ReviewNote) or ReviewNote()
        before = (store.load(AlertsNote) or AlertsNote()).alerts
        self._open = {Topic(each.kind, each.section or ""): each for each in before}

    def run(self, *, is_trial: bool, has_other_reach: bool) -> list[Alert]:
        """The new ones first."""
        store, note, crawl = self._store, self._note, self._crawl
        store.sql.execute("SAVEPOINT review")
        if self._open:
            self._drop_silenced()
            note_recoveries(store, crawl)
            if not has_other_reach:
                subjects.write_off_unmet(store, spared_kind=AlertKind.AUDIT)
        if crawl.number > 1:  # or the published sitemap is another tool's, and of any age
            listed_at = note.started_at or crawl.started_at
            NewTroubles(store, crawl, self._tracking, self._silence, listed_at).run()
        if crawl.is_audited and not has_other_reach:
            from crawler.alerts.audit_errors import note_audit_errors

            note.checks = note_audit_errors(store, self._silence, note.checks)
        found = [*self._of_subjects(is_trial=is_trial), *self._of_robots(), *self._of_certificate()]
        alerts = [
            replace(each, since=each.since or timestamp(crawl.progressed_at))
            for each in found
            if not self._silence.covers(each.kind)
        ]
        note.started_at = crawl.started_at
        store.save(note)
        store.save(
            AlertsNote(alerts=[replace(a, state="open") for a in alerts if a.state != "over"])
        )
        if is_trial:
            store.sql.execute("ROLLBACK TO review")
        store.sql.execute("RELEASE review")
        return sorted(alerts, key=lambda each: (each.state != "new", each.state, -each.count))

    def _drop_silenced(self) -> None:
        if self._tracking.silence_alert:
            self._store.sql.create_function("is_silenced", 2, self._silence.covers)
            self._store.sql.execute("DELETE FROM alerted WHERE is_silenced(kind, subject)")

    def _of_subjects(self, *, is_trial: bool) -> Iterator[Alert]:
        store, days = self._store, self._tracking.alert_days
        accepted_before = timestamp(self._crawl.progressed_at - days * DAY) or ""
        for topic, (count, total) in subjects.counts(store).items():
            told = self._open.get(topic)
            if count <= _STRAGGLERS * total:
                subjects.forget(store, topic)
                yield from [_over(told)] if told else ()
            elif told and (told.since or "") < accepted_before:
                subjects.forget(store, topic)
                yield _over(told, f"After {days:g} days, this counts as intended. {told.message}")
            else:
                is_kept = told or not is_trial
                yield Alert(
                    kind=topic.kind,
                    state="open" if told else "new",
                    section=topic.section,
                    count=count,
                    message=message(store, self._origin, topic, count),
                    urls=[url for url, _ in subjects.subjects(store, topic, _SHOWN_URLS)],
                    command=self._command(*(("alerts", *topic) if is_kept else ("diff", "--all"))),
                    since=told.since if told else None,
                )

    def _of_robots(self) -> Iterator[Alert]:
        """A change is open for one run, as most are meant. Undoing it ends it all the same."""
        if self._settings.start.robots:
            return
        note, now, url = self._note, self._crawl.progressed_at, f"{self._origin}/robots.txt"
        old, new = note.robots_rules, rules_of(robots_text(self._crawl))
        note.robots_rules = new
        if old is None or old == new:
            return
        alert = replace(robots_alert(url, old, new), command=self._command("why", url))
        is_recent = now - note.rules_changed_at < self._tracking.alert_days * DAY
        if new == note.earlier_rules and is_recent:
            alert = replace(alert, since=timestamp(note.rules_changed_at))
            note.earlier_rules = None
            yield _over(alert, "robots.txt is as it was before it changed")
        else:
            note.earlier_rules, note.rules_changed_at = old, now
            yield alert

    def _of_certificate(self) -> Iterator[Alert]:
        crawl, told = self._crawl, self._open.get(Topic(AlertKind.CERTIFICATE, ""))
        if (expires_at := crawl.certificate_expires_at) is None:
            return
        days = self._tracking.alert_certificate_days
        alert = certificate_alert(crawl.copy or crawl.site, expires_at, crawl.progressed_at, days)
        if alert:
            yield replace(alert, state="open", since=told.since) if told else alert
        elif told:
            yield _over(told, f"The site's certificate now lasts until {timestamp(expires_at)}")

    def _command(self, *words: str) -> str:
        return shlex.join(["sitecomb", *words, "--state", str(self._store.path.absolute())])


def _over(alert: Alert, text: str = "") -> Alert:
    return replace(alert, state="over", message=text or alert.message, command=None)
