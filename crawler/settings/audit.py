"""Settings for the audit."""

from dataclasses import dataclass
from pathlib import Path

from crawler.settings import kinds
from crawler.settings.declare import setting
from crawler.settings.kinds import DURATION, SWITCH, many

ON_ALERT = "alert"  # in --fail-on
ALL_CHECKS = "all"  # in --add-check
_LENGTH = kinds.whole(0, 1000)
_PIXELS = kinds.whole(0, 10_000)


@dataclass(frozen=True)
class AuditFactOptions:
    """The part of the audit's settings that shapes a page's record."""

    extract: tuple[str, ...] = ()
    layout: int = 1  # part of stored hashes, so it stays; each release reads pages anew anyway


@dataclass(frozen=True)
class Audit:
    """The audit"""

    audit: bool = setting(False, SWITCH, "Also gather the facts for the audit, and run its checks.")
    report: Path | None = setting(
        None, kinds.path("DIR"), "Audit the site, and write the report to this folder.", '"report"'
    )
    fail_on: tuple[str, ...] = setting(
        (),
        many(kinds.text("error|warning|CHECK_ID|alert"), commas=True),
        "Audit the site, and exit with 4 on a finding that is this grave or comes from this check."
        " 'alert' needs no audit, and exits with 4 while an alert is open.",
        '["error", "title-missing"]',
    )
    baseline: Path | None = setting(
        None,
        kinds.path("STATE"),
        "Let --fail-on count only the findings that the crawl in this state file does not have.",
        '"live.db"',
    )
    skip_check: tuple[str, ...] = setting(
        (),
        many(kinds.text("CHECK_ID"), commas=True),
        "Leave this check out of the audit.",
        '["thin-page"]',
    )
    add_check: tuple[str, ...] = setting(
        (),
        many(kinds.text("CHECK_ID|all"), commas=True),
        "Audit the site, and also run this optional check.",
        '["all"]',
    )
    check_external: bool = setting(
        False, SWITCH, "Audit the site, and also test its links and assets on other hosts."
    )
    allow_private_addresses: bool = setting(
        False, SWITCH, "Let the audit contact other hosts on private and loopback addresses."
    )
    extract: tuple[str, ...] = setting(
        (),
        many(
            kinds.text("NAME=CSS", r"(?s)[^=\[]+=.+", "a name and a selector, as in price=.price")
        ),
        "Audit the site, and add a column with the text that a CSS selector matches on each page."
        " End it with @ATTRIBUTE for an attribute's value. Or write regex(EXPRESSION),"
        " jsonld(PATH), or any of these inside count().",
        '{ price = ".price", author = "meta[name=author]@content" }',
    )
    min_title_length: int = setting(30, _LENGTH, "A title with fewer characters is short.")
    max_title_length: int = setting(60, _LENGTH, "A title with more characters is long.")
    min_description_length: int = setting(
        70, _LENGTH, "A description with fewer characters is short."
    )
    max_description_length: int = setting(
        155, _LENGTH, "A description with more characters is long."
    )
    min_title_pixels: int = setting(200, _PIXELS, "A title of fewer pixels is narrow.")
    max_title_pixels: int = setting(561, _PIXELS, "A title of more pixels is wide.")
    min_description_pixels: int = setting(400, _PIXELS, "A description of fewer pixels is narrow.")
    max_description_pixels: int = setting(985, _PIXELS, "A description of more pixels is wide.")
    max_h1_length: int = setting(70, _LENGTH, "An H1 with more characters is long.")
    min_words: int = setting(200, kinds.whole(0), "A page with this many words is never thin.")
    duplicate_similarity: float = setting(
        90.0,
        kinds.number(50, 100, "PERCENT"),
        "Pages that share this percentage of their text are near duplicates.",
    )
    deep_page_clicks: int = setting(
        4, kinds.whole(0), "A page more clicks than this from a start URL is deep."
    )
    slow_page_time: float = setting(2.0, DURATION, "A page that takes longer to arrive is slow.")
    huge_page_bytes: int = setting(
        2_000_000, kinds.size(1, 2**30), "A page with more HTML than this is huge."
    )
    heavy_image_bytes: int = setting(
        100_000, kinds.size(1, 2**30), "An image that is larger than this is heavy."
    )

    @property
    def fact_options(self) -> AuditFactOptions | None:
        """None unless the crawl is audited."""
        fail_on = set(self.fail_on) - {ON_ALERT}
        implied = self.report, fail_on, self.add_check, self.check_external, self.extract
        is_on = self.audit or any(implied)
        return AuditFactOptions(self.extract) if is_on else None
