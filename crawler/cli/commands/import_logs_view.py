"""What `import` prints of access logs."""

from collections.abc import Iterator, Mapping

from crawler.cli.terminal import counted, plain
from crawler.cli.text import heading
from crawler.traffic.logs.grouping import label_of
from crawler.traffic.logs.importing import EngineCounts, FileCounts, LogsImport
from crawler.traffic.logs.spending import Spending
from crawler.urls.sections import readable

_SHOWN_FILES = 10


def log_lines(imported: LogsImport) -> Iterator[str]:
    files = imported.files
    yield ""
    yield heading("Access logs")
    if len(files) <= _SHOWN_FILES:
        yield from (f"  {plain(each.path)}: {_counts([each])}" for each in files)
    else:
        yield f"  {counted(len(files), 'file')}: {_counts(files)}"
    if not imported.engines:
        return
    days = imported.first_day
    if imported.days > 1:
        days = f"{imported.days:,} days from {days} to {imported.last_day}"
    yield ""
    yield heading("Bots' visits", f"in all the logs so far: {days}")
    yield from (f"  {each.engine.title():<8}{_standing(each)}" for each in imported.engines)
    if any(each.claimed for each in imported.engines):
        yield "  Anyone can claim a bot's name. To verify, import with --bot-ranges ENGINE=FILE."
    if imported.crawl_budget.visits:
        yield ""
        yield heading("Where the crawl budget goes")
        yield from _spending(imported.crawl_budget)


def _counts(files: list[FileCounts]) -> str:
    def total(field: str) -> int:
        return sum(getattr(each, field) for each in files)

    others = {
        "known_visits": "imported before",
        "too_old": "too old to tell from those imported before",
        "impostors": "from impostors",
        "other_hosts": "to other sites",
    }
    parts = [f"{total(field):,} {words}" for field, words in others.items() if total(field)]
    new = f"{counted(total('new_visits'), 'new visit')} of bots"
    return ", ".join([counted(total("lines"), "line"), new, *parts])


def _standing(engine: EngineCounts) -> str:
    parts = []
    if engine.verified:
        parts.append(f"{engine.verified:,} verified")
    if engine.claimed:
        parts.append(f"{engine.claimed:,} claimed, not verified")
    if engine.impostors:
        parts.append(f"{engine.impostors:,} from impostors, not counted")
    return "; ".join(parts)


def _spending(spending: Spending) -> Iterator[str]:
    width = len(f"{spending.visits:,}")

    def row(visits: int, text: str) -> str:
        return f"  {visits:>{width},} {visits / spending.visits:>4.0%}  {text}"

    yield from (row(visits, label_of(verdict)) for verdict, visits in spending.by_verdict.items())
    yield ""
    yield heading("Most visited URL families")
    for each in spending.families:
        about = f"{counted(each.urls, 'URL')}; {_mostly(each.by_verdict)}"
        yield row(each.visits, f"{plain(readable(each.family))}  ({about})")


def _mostly(by_verdict: Mapping[str, int]) -> str:
    verdict, visits = next(iter(by_verdict.items()))
    share = f"{visits / sum(by_verdict.values()):.0%} " if len(by_verdict) > 1 else ""
    return share + label_of(verdict)
