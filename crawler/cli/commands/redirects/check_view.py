"""The result of `redirects check`, as text and as the document that `--json` prints."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from crawler.cli.terminal import counted, plain, styled
from crawler.cli.text import heading, wrapped
from crawler.export.table import Table
from crawler.model import Verdict
from crawler.redirects.check.addresses import Staging
from crawler.redirects.check.model import RESULT_LABELS, Checked, Result

SHOWN = 10
_SHOWN_STEPS = 6


class Tally:
    """Counts all rows, and keeps the first of each group to show."""

    def __init__(self, results: Iterable[Checked], shown: int | None) -> None:
        self.counts = Counter[Result]()
        self.failures = Counter[Result]()
        self.examples: defaultdict[Result, list[Checked]] = defaultdict(list)
        self.unlike = 0
        self.unlike_examples: list[Checked] = []
        self.ends = Counter[Verdict]()
        self.is_refused = False
        for each in results:
            self.counts[each.result] += 1
            self.unlike += each.is_unlike
            if not each.has_passed:
                self.failures[each.result] += 1
                self.ends[each.row.trail.end.ruling.verdict] += 1
                self.is_refused |= each.row.trail.end.status == 401
                if shown is None or self.failures[each.result] <= shown:
                    self.examples[each.result].append(each)
            if each.is_unlike and (shown is None or self.unlike <= shown):
                self.unlike_examples.append(each)

    @property
    def failed(self) -> int:
        return self.failures.total()


def tally_lines(tally: Tally, stagings: Sequence[Staging]) -> Iterator[str]:
    for result in filter(tally.failures.__getitem__, Result):
        rows = ((each, each.detail) for each in tally.examples[result])
        yield from _group(RESULT_LABELS[result], tally.failures[result], list(rows))
    if tally.unlike:
        rows = ((x, f"{x.row.text_kept:.0%} of its text is there") for x in tally.unlike_examples)
        yield from _group("Unlike the old page", tally.unlike, list(rows))
    total = tally.counts.total()
    via = ", ".join(each.base for each in stagings)
    yield heading(counted(total, "old URL"), via and f"via {via}")
    width = len(f"{total:,}") + 2
    for result in filter(tally.counts.__getitem__, reversed(Result)):
        count, failed = tally.counts[result], tally.failures[result]
        excused = count - failed if result is not Result.RIGHT else 0
        aside = styled(f"  {excused:,} passed, needing none", "dim") if excused else ""
        yield f"{count:>{width},}  {RESULT_LABELS[result]}{aside}"
    yield ""
    yield from map(wrapped, _hints(tally, is_staged=bool(stagings)))
    if tally.failed:
        yield styled(f"{tally.failed:,} of {total:,} failed.", "red")
    else:
        yield styled("None failed.", "green")


def _group(title: str, count: int, rows: Sequence[tuple[Checked, str]]) -> Iterator[str]:
    yield heading(title, f"{count:,}")
    for each, detail in rows:
        steps = each.row.trail.steps
        line = styled(f"  line {each.row.line}", "dim") if each.row.line else ""
        yield f"  {steps[0].status_text:>3}  {plain(steps[0].url)}{line}"
        yield from (f"  {x.status_text:>3}  > {plain(x.url)}" for x in steps[1:_SHOWN_STEPS])
        yield styled(wrapped(detail, 7), "dim")
    if count > len(rows):
        yield f"  and {count - len(rows):,} more: see --all or -o FILE"
    yield ""


def _hints(tally: Tally, *, is_staged: bool) -> Iterator[str]:
    if tally.ends[Verdict.EXTERNAL]:
        yield "Redirects lead to a host that the list does not name. Add it with --new-site."
    if tally.is_refused:
        yield "For a login, pass --auth, or put USER:PASSWORD@ into --site, --new-site or --via."
    if is_staged and tally.ends[Verdict.BLOCKED]:
        yield "If staging shuts crawlers out, pass the real robots.txt with --robots."
    if is_staged and tally.ends[Verdict.NOINDEX]:
        yield "If staging sends X-Robots-Tag with every page, pass --ignore-noindex-header."


def print_document(tally: Tally, table: Table) -> None:
    """A row at a time, as there may be a million. Add keys, never change one."""
    totals = {
        "checked": tally.counts.total(),
        "failed": tally.failed,
        "text_unlike": tally.unlike,
        "results": {result.value: tally.counts[result] for result in Result},
    }
    keys = [column.key for column in table.columns]
    print(json.dumps(totals, indent=2).removesuffix("\n}") + ',\n  "rows": [', end="")
    for number, row in enumerate(table.rows):
        print(
            f"{',' if number else ''}\n    {json.dumps(dict(zip(keys, row, strict=True)))}", end=""
        )
    print("\n  ]\n}")
