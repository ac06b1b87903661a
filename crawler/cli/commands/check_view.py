"""The result of `check` as text."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from crawler.cli.terminal import counted, styled
from crawler.cli.text import closing_line, finding_head, heading, wrapped
from crawler.tools.check.shares import Live, Portion
from crawler.tools.check.sitemaps import SitemapCheck
from sitemap_writer.checking import Finding


def check_lines(result: SitemapCheck) -> Iterator[str]:
    size = f"{counted(result.files, 'file')}, {counted(result.urls, 'URL')}"
    yield heading(result.source, size)
    by_file: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in result.findings:
        by_file[finding.file].append(finding)
    for file, findings in by_file.items():
        yield ""
        if [*by_file] != [result.source]:
            yield heading(file)
        for finding in sorted(findings, key=lambda finding: finding.line or 0):
            yield finding_head(finding.severity, finding.line, finding.code)
            yield wrapped(finding.message, 4)
    if hidden := Counter(result.totals) - Counter(finding.code for finding in result.findings):
        more = ", ".join(f"{count:,} {code}" for code, count in hidden.most_common())
        yield ""
        yield wrapped(f"Not shown: {more}. --all shows every finding.")
    if result.live:
        yield ""
        yield from _live_lines(result.live)
    yield ""
    yield closing_line(result.errors, result.warnings)


def _live_lines(live: Live) -> Iterator[str]:
    yield heading("Live", f"{counted(live.checked, 'URL')} on {live.site}")
    width = len(f"{live.checked:,}") + 2
    for name, share in {"good": live.good, **live.faults}.items():
        row = f"{share.count:>{width},}  {_percent(share):>7}  {name}"
        if share.count or name != "other":
            yield row if share.count else styled(row, "dim")
    if live.elsewhere:
        yield f"  Not fetched: {counted(live.elsewhere, 'URL')} on another host or scheme."
    if live.bad.count:
        side = "within" if live.passed else "over"
        yield f"  {_percent(live.bad)} bad is {side} the limit of {live.max_bad:g}% (--max-bad)."


def _percent(share: Portion) -> str:
    return "<0.01%" if share.count and share.percent < 0.01 else f"{share.percent:.2f}%"
