"""Adding access logs to a state file. Nothing here commits."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from pathlib import Path
from zlib import crc32

from msgspec import Struct
from msgspec.structs import astuple

from crawler.errors import UsageError
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.traffic.logs import table
from crawler.traffic.logs.dropping import FloodGate, drop_unmet
from crawler.traffic.logs.formats import LogReader, Request
from crawler.traffic.logs.lines import LogFile
from crawler.traffic.logs.marks import (
    CLAIMED,
    FORGOTTEN,
    IMPOSTOR,
    NEW,
    VERIFIED,
    Marks,
    forget_old_marks,
)
from crawler.traffic.logs.note import logs_note
from crawler.traffic.logs.period import date_of, logged_period
from crawler.traffic.logs.ranges import Ranges
from crawler.traffic.logs.spending import Spending, spending
from crawler.traffic.logs.table import Tally
from crawler.traffic.logs.targets import Targets
from sitemap_writer.engines import ENGINES

log = logging.getLogger(__name__)

_LONGEST_TARGET = 2048  # the rest is cut off; no sitemap could list it
_BATCH_BYTES = 40 * 2**20
_TALLY_BYTES = 400  # besides its text
_STANDINGS = {None: CLAIMED, False: IMPOSTOR, True: VERIFIED}

# A visit's engine, what `Marks.add` said of it, and its standing. None if it was to another site.
_Event = tuple[str, int, int] | None


class FileCounts(Struct):
    """From `other_hosts` on, only the lines of bots are counted."""

    path: str
    lines: int = 0
    unreadable: int = 0
    without_agent: int = 0
    other_hosts: int = 0
    new_visits: int = 0
    known_visits: int = 0
    too_old: int = 0
    impostors: int = 0


class EngineCounts(Struct):
    """`claimed` visits are counted, but were not put to the test."""

    engine: str
    verified: int
    claimed: int
    impostors: int


class LogsImport(Struct):
    """But for `files`, it is about all the logs that the state file has been given."""

    files: list[FileCounts]
    engines: list[EngineCounts]
    first_day: str | None
    last_day: str | None
    days: int
    crawl_budget: Spending


def import_logs(
    store: Store, crawl: CrawlNote, paths: Sequence[Path], ranges: Mapping[str, Ranges]
) -> LogsImport:
    intake = _Intake(store, crawl, ranges)
    files = [intake.read(path) for path in paths]
    intake.finish()
    _warn_of_totals(crawl, intake.events)
    if period := logged_period(store):
        forget_old_marks(store)
        drop_unmet(store, period.end)
    standings = logs_note(store).standings
    engines = [
        EngineCounts(name, counts[VERIFIED], counts[CLAIMED], counts[IMPOSTOR])
        for name in ENGINES
        if (counts := standings.get(name))
    ]
    days = period.days if period else []
    first, last = (date_of(days[0]), date_of(days[-1])) if days else (None, None)
    return LogsImport(files, engines, first, last, len(days), spending(store))


class _Intake:
    """Sums up visits in memory, and writes them in batches of a bounded size."""

    def __init__(self, store: Store, crawl: CrawlNote, ranges: Mapping[str, Ranges]) -> None:
        self.events: Counter[_Event] = Counter()
        self._store, self._ranges = store, ranges
        self._targets = Targets(store, crawl)
        self._tallies: dict[str, Tally] = {}
        self._bytes = 0
        self._gate = FloodGate(store)

    def read(self, path: Path) -> FileCounts:
        file, reader, marks = LogFile(path), LogReader(), Marks(self._store)
        events: Counter[_Event] = Counter()
        for lines in file.blocks():
            self._count(reader.requests(lines), marks, events)
            if self._bytes > _BATCH_BYTES:
                self._write()
        marks.save()
        _judge_file(file, reader)
        self.events += events
        return _file_counts(path, reader, events)

    def finish(self) -> None:
        self._write()
        note, has_raised = logs_note(self._store), False
        for event in filter(None, self.events):
            engine, earlier, standing = event
            if standing > earlier != FORGOTTEN:
                totals = note.standings.setdefault(engine, [0, 0, 0])
                totals[standing] += self.events[event]
                if earlier != NEW:
                    totals[earlier] -= self.events[event]
                    has_raised = True
        self._store.save(note)
        if has_raised:
            table.remove_impostors(self._store)

    def _count(self, requests: Iterable[Request], marks: Marks, events: Counter[_Event]) -> None:
        tallies, all_ranges = self._tallies, self._ranges
        found: list[_Event] = []
        for engine, at, host, logged, status, address in requests:
            target: str | None = logged
            if host or logged[:1] != "/":
                target = self._targets.on_site(host, logged, status)
            tally = target and (tallies.get(engine + target) or self._start(engine, target))
            if not tally:
                found.append(None)
                continue
            ranges = all_ranges.get(engine)
            standing = _STANDINGS[ranges.holds(address)] if ranges else CLAIMED
            earlier = marks.add(at, status, tally.checksum, standing)
            found.append((engine, earlier, standing))
            if standing <= earlier or earlier == FORGOTTEN:
                continue
            # The visit is new, or more is known of it now.
            tally.visits += (standing != IMPOSTOR) - (earlier == CLAIMED)
            if standing != IMPOSTOR and at >= tally.last_at:
                tally.last_at, tally.last_status = at, status
            if standing == VERIFIED:
                tally.verified += 1
                if at >= tally.verified_at:
                    tally.verified_at, tally.verified_status = at, status
        events.update(found)

    def _start(self, engine: str, target: str) -> Tally | None:
        if not (resolved := self._targets.resolve(target[:_LONGEST_TARGET])):
            return None
        key, spelling, masked = resolved
        tally = Tally(key, engine, spelling, crc32((engine + masked).encode()))
        self._tallies[engine + target] = tally
        self._bytes += _TALLY_BYTES + 2 * len(target)
        return tally

    def _write(self) -> None:
        changed = (each for each in self._tallies.values() if each.visits or each.last_at)
        admitted = sorted(self._gate.admit(changed), key=attrgetter("key"))
        table.add_tallies(self._store, map(astuple, admitted))
        self._tallies.clear()
        self._bytes = 0


def _file_counts(path: Path, reader: LogReader, events: Counter[_Event]) -> FileCounts:
    counts = FileCounts(str(path), reader.lines, reader.unreadable, reader.without_agent)
    for event, count in events.items():
        if event is None:
            counts.other_hosts += count
        elif max(event[1:]) == IMPOSTOR:
            counts.impostors += count
        elif event[1] == FORGOTTEN:
            counts.too_old += count
        elif event[1] in (NEW, IMPOSTOR):
            counts.new_visits += count
        else:
            counts.known_visits += count
    return counts


def _judge_file(file: LogFile, reader: LogReader) -> None:
    path = file.path
    if reader.unreadable + reader.without_agent == reader.lines:
        if reader.without_agent:
            raise UsageError(
                f"{path} has no user agents, as in the common log format, so bots cannot be told"
                " from people. Have the server log them, as the combined format does."
            )
        if reader.unreadable > 1:  # one may be the first of a new log, half written
            raise UsageError(
                f"No line of {path} is a request with a time, a URL, a status and a user agent."
                " Give an access log in the combined, JSON or W3C format."
            )
    if file.is_cut_off:
        log.warning("%s is cut off. Import it again once it is whole, to add the rest.", path)
    if reader.unreadable:
        log.warning(
            "%s: %s of %s lines could not be read, first line %s.",
            *(path, f"{reader.unreadable:,}", f"{reader.lines:,}", reader.first_unreadable),
        )
    if reader.without_agent:
        log.warning(
            "%s: %s of %s lines have no user agent, and were left out.",
            *(path, f"{reader.without_agent:,}", f"{reader.lines:,}"),
        )


def _warn_of_totals(crawl: CrawlNote, events: Counter[_Event]) -> None:
    if events.keys() == {None}:
        log.warning("All the bots' lines are for other sites than %s. Check --state.", crawl.site)
    found = {(engine, standing) for engine, _, standing in filter(None, events)}
    for engine in ENGINES:
        if (engine, IMPOSTOR) in found and (engine, VERIFIED) not in found:
            log.warning(
                "No visit of %s came from its ranges. Check that they are this engine's, and that"
                " the log has visitors' addresses, not a proxy's. To count the visits as claimed,"
                " import all the logs again with --forget-logs and no ranges.",
                engine.title(),
            )
