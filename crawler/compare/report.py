"""A comparison as the report's page shows it."""

from itertools import islice

from crawler.compare.against import Comparison
from crawler.timeline.causes import field_noun
from crawler.timeline.fields import Field, FieldChange, robots_txt_changes

_NAMED = 1_000  # pages for each cause


def report_content(compared: Comparison) -> dict[str, object]:
    pages, added = compared.pages, compared.listings.only_ours()
    first_added = [{"url": each.url, "reason": each.reason} for each in islice(added, _NAMED)]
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
            for group in pages.loss_groups(_NAMED)
        ],
        "changes": [
            {
                "headline": group.headline,
                "count": group.count,
                "pages": list(map(_change, group.examples)),
            }
            for group in pages.change_groups(_NAMED)
        ],
        "added": {"count": len(first_added) + sum(1 for _ in added), "pages": first_added},
    }


def _change(change: FieldChange) -> dict[str, object]:
    if change.field == Field.ROBOTS_TXT:
        lines = robots_txt_changes(str(change.old or ""), str(change.new or ""))
        return {"url": change.url, "lines": lines}
    return change._asdict()
