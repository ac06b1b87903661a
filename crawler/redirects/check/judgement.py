"""The one result of a row: the gravest thing that is wrong with it."""

from urllib.parse import unquote

from crawler.advice import describe
from crawler.engine.workers.cookies import TEMPORARY_REDIRECTS
from crawler.model import MAX_REDIRECTS, Verdict
from crawler.redirects.check.model import Checked, Followed, Result, Step
from crawler.urls.identity import Cleaner, split_origin
from crawler.urls.site import is_same_site

MANY = 5  # old URLs that end on one home page
_GONE = (404, 410)
_KEPT_OUT = (Verdict.NOINDEX, Verdict.CANONICALISED, Verdict.BLOCKED, Verdict.DUPLICATE)
_clean = Cleaner()


def is_target(url: str, target: str | None, is_whole: bool) -> bool:
    """Escapes do not count, nor the scheme and `www.` of a target that was written without."""
    if not target:
        return False
    (origin, path), (wanted_origin, wanted) = (split_origin(_clean(x)) for x in (url, target))
    is_there = origin == wanted_origin or (not is_whole and is_same_site(url, target))
    return is_there and _unescaped(path) == _unescaped(wanted)


def _unescaped(target: str) -> list[str]:
    return [unquote(part, errors="surrogateescape") for part in target.split("?", 1)]


def judge(row: Followed, sent_home: int = 0, *, may_stay: bool = False) -> Checked:
    """`sent_home` counts the old URLs that share its end, if that is a home page.

    With `may_stay`, a page that has kept its address passes.
    """
    trail = row.trail
    if not trail.hops:
        return _unmoved(row, may_stay)
    if fault := _dead_end(row) or _misdirection(row, sent_home) or _flaw(row):
        return Checked(row, *fault)
    first = trail.steps[0]
    how = f"by {first.ruling.evidence}; an HTTP 301 is surer" if first.status == 200 else ""
    return Checked(row, Result.RIGHT, how, has_passed=True)


def _unmoved(row: Followed, may_stay: bool) -> Checked:
    step = row.trail.end
    if step.status is None:
        return Checked(row, Result.UNCHECKED, step.ruling.evidence)
    if is_target(step.url, row.new, row.is_whole):
        if fault := _dead_end(row) or _flaw(row):
            return Checked(row, *fault)
        return Checked(row, Result.RIGHT, "it keeps its address", has_passed=True)
    if _is_broken(step) and step.status not in _GONE:
        return Checked(row, Result.ERROR, step.ruling.evidence)
    is_sound = step.ruling.verdict is Verdict.LISTED
    if row.new == "" and (is_sound or step.status in _GONE):
        detail = f"HTTP {step.status}, and the map gives no target"
        return Checked(row, Result.NOT_REDIRECTED, detail, has_passed=True)
    if step.status in _GONE:
        return Checked(row, Result.NOT_REDIRECTED, step.ruling.evidence)
    detail = "the page is still there" if is_sound else describe(step.ruling)
    return Checked(row, Result.NOT_REDIRECTED, detail, has_passed=may_stay and is_sound)


def _is_broken(step: Step) -> bool:
    return step.status != 200 or step.ruling.verdict is Verdict.NO_RESPONSE


def _dead_end(row: Followed) -> tuple[Result, str] | None:
    trail, end = row.trail, row.trail.end
    if trail.is_loop:
        is_long = trail.hops >= MAX_REDIRECTS
        return Result.LOOP, f"over {MAX_REDIRECTS} redirects" if is_long else "it never ends"
    if end.status is not None and _is_broken(end):
        return Result.ERROR, end.ruling.evidence
    if end.ruling.verdict is Verdict.SOFT_404:
        return Result.SOFT_404, end.ruling.evidence
    return None


def _misdirection(row: Followed, sent_home: int) -> tuple[Result, str] | None:
    end = row.trail.end
    if sent_home >= MANY:
        return Result.HOME_PAGE, f"with {sent_home - 1:,} others, which Google takes for soft 404s"
    if not row.new or is_target(end.url, row.new, row.is_whole):
        return None
    if any(is_target(step.url, row.new, row.is_whole) for step in row.trail.steps[1:]):
        return Result.WRONG_TARGET, f"the intended {row.new} redirects on"
    if end.ruling.verdict is Verdict.EXTERNAL:
        return Result.WRONG_TARGET, f"should be {row.new}; {end.ruling.evidence}"
    # What was not asked may yet lead there.
    return None if end.status is None else (Result.WRONG_TARGET, f"should be {row.new}")


def _flaw(row: Followed) -> tuple[Result, str] | None:
    trail, end = row.trail, row.trail.end
    if shut := next((step for step in trail.steps if step.shut_to), None):
        where = "" if shut is end else f"the redirect at {shut.url} is never seen: "
        return Result.NOT_INDEXABLE, where + shut.shut_to
    if end.status is None:
        return Result.UNCHECKED, end.ruling.evidence
    if end.ruling.verdict in _KEPT_OUT:
        return Result.NOT_INDEXABLE, describe(end.ruling)
    if status := next((x.status for x in trail.steps if x.status in TEMPORARY_REDIRECTS), None):
        return Result.TEMPORARY, f"HTTP {status}; answer 301 or 308"
    return (Result.CHAIN, f"{trail.hops} redirects where one would do") if trail.hops > 1 else None
