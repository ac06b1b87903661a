"""A comparison as the report and the app show it."""

from itertools import islice

from crawler.compare.against import Comparison
from crawler.model import VERDICT_LABELS, Verdict
from crawler.timeline.causes import ChangeGroup, field_noun
from crawler.timeline.fields import Field, FieldChange, robots_txt_changes

NAMED = 1_000  # pages for each cause


def report_content(compared: Comparison) -> dict[str, object]:
    pages, added = compared.pages, compared.listings.only_ours()
    first_added = [{"url": each.url, "reason": each.reason} for each in islice(added, NAMED)]
    return {
        "other_site": compared.other_site,
        "compared": pages.compared,
        "fields": list(map(field_noun, compared.fields)),
        "notes": compared.notes,
        "losses": [
            {
                "headline": group.headline,
                "count": group.count,
                "pages": [{"url": each.url, "reason": each.reason} for each in group.examples],
            }
            for group in pages.loss_groups(NAMED)
        ],
        "changes": list(map(group_content, pages.change_groups(NAMED))),
        "added": {"count": len(first_added) + sum(1 for _ in added), "pages": first_added},
    }


def group_content(group: ChangeGroup) -> dict[str, object]:
    pages = list(map(_change, group.examples))
    return {"headline": group.headline, "count": group.count, "pages": pages}


def _change(change: FieldChange) -> dict[str, object]:
    if change.field == Field.ROBOTS_TXT:
        lines = robots_txt_changes(str(change.old or ""), str(change.new or ""))
        return {"url": change.url, "lines": lines}
    if change.field == Field.VERDICT:
        old, new = (VERDICT_LABELS[Verdict(str(each))] for each in (change.old, change.new))
        change = change._replace(old=old, new=new)
    return change._asdict()
