"""Settings for the files that are written."""

from dataclasses import dataclass
from pathlib import Path

from crawler.settings import kinds
from crawler.settings.declare import setting
from crawler.settings.kinds import SWITCH, many


@dataclass(frozen=True)
class Output:
    """The sitemap files"""

    out: Path = setting(Path(), kinds.path("DIR"), "The folder that the sitemap is written to.")
    name: str = setting(
        "sitemap",
        kinds.text("NAME", r"(?a)\w[\w.-]*", "a plain file name, such as sitemap"),
        "The files' name, without an ending.",
    )
    format: tuple[str, ...] = setting(
        ("xml",),
        many(kinds.choice("xml", "txt", "rss", "mrss", "atom", "html"), commas=True),
        "The formats to write.",
    )
    gzip: bool = setting(False, SWITCH, "Compress the files that hold the URLs.")
    sitemap_url: str | None = setting(
        None,
        kinds.text("URL"),
        "Where the files are served from, if not the root of the site.",
        '"https://example.com/user/documents/"',
    )
    max_per_file: int = setting(50_000, kinds.whole(1, 50_000), "The most URLs in one file.")
    max_bytes: int = setting(
        52_428_800, kinds.size(1024, 52_428_800), "The largest file, before compression."
    )
    section: tuple[str, ...] = setting(
        (),
        many(kinds.text("NAME=PATTERN", r"[^=]+=.+", "NAME=PATTERN, such as blog=/blog/")),
        "Give the URLs that match files of their own. The first match counts.",
        '["blog=/blog/", "products=/p/"]',
    )
    add_sitemap: tuple[str, ...] = setting(
        (),
        many(kinds.text("URL", r".*/.*", "a web address, or a path such as /blog/sitemap.xml")),
        "List another tool's sitemap in the index.",
        '["https://example.com/blog/sitemap.xml"]',
    )
    priority: tuple[str, ...] = setting(
        (),
        many(kinds.text("PATTERN=N", r".+=.+", "PATTERN=N, such as '/blog/=0.8' or '*=0.5'")),
        "The priority, from 0 to 1, of the URLs that match. Google and Bing ignore it.",
        '["/$=1.0", "/blog/=0.8"]',
    )
    changefreq: tuple[str, ...] = setting(
        (),
        many(kinds.text("PATTERN=WORD", r".+=.+", "PATTERN=WORD, such as '*=weekly'")),
        "The changefreq of the URLs that match. Google and Bing ignore it.",
        '["/blog/=daily"]',
    )
    title: str | None = setting(
        None,
        kinds.text("TEXT"),
        "The site's name in feeds and the HTML site map, if not its hostname.",
        '"Example Shop"',
    )
    html_template: Path | None = setting(
        None, kinds.path("FILE"), "A Jinja template for the HTML site map.", '"sitemap.html.j2"'
    )
