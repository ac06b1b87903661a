"""Problems that show only against the URLs of a crawl."""

from collections.abc import Iterator

from crawler.tools.robots.impact import Impact, UrlCount
from crawler.tools.robots.lint.problems import Problem, RobotsFinding, quoted


def check_impact(impact: Impact) -> Iterator[RobotsFinding]:
    for each in impact.rules:
        line, rule = each.rule.line, quoted(each.rule.text)
        if each.case_misses.count:
            message = f"Only by letter case, {rule} misses {_urls(each.case_misses)}."
            yield Problem.RULE_MISSES_BY_CASE.at(line, message)
        if each.assets.count and not each.rule.allow:
            message = f"{rule} blocks styles or scripts: {_urls(each.assets)}."
            yield Problem.ASSETS_BLOCKED.at(line, message)
        if each.changed.count and not each.rule.allow:
            yield Problem.DRAFT_BLOCKS.at(line, f"{rule} newly blocks {_urls(each.changed)}.")
    if impact.newly_freed and impact.newly_freed.count:
        yield Problem.DRAFT_FREES.at(None, f"The file newly allows {_urls(impact.newly_freed)}.")


def _urls(tally: UrlCount) -> str:
    if tally.count == 1:
        return "1 known URL" + "".join(f", {quoted(url)}" for url in tally.samples)
    example = f", such as {quoted(tally.samples[0])}" if tally.samples else ""
    return f"{tally.count:,} known URLs{example}"
