"""Settings that shape the crawl. Each group's docstring is its heading in the help."""

from dataclasses import dataclass
from pathlib import Path

from crawler.settings import kinds
from crawler.settings.declare import setting
from crawler.settings.kinds import DURATION, SWITCH, many
from crawler.version import VERSION

ROBOTS_TOKEN = "sitecomb"

ACTION_LINKS = (
    "*?add-to-cart=",
    "*?add_to_cart=",
    "*?add_to_wishlist=",
    "*?remove_item=",
    "*?replytocom=",
    "*?currency=",
    "*?action=logout",
    "*?logout=",
    r"re:/(cart/add|add-to-cart|currency/switch)(/|\?|$)",
    r"re:/(?i:log[-_]?out|sign[-_]?out)(\.php|\.aspx)?/?(\?|$)",
    # Cloudflare's own: hidden e-mail addresses, challenges and bait for robots.
    "re:^/cdn-cgi/(?!image|media/)",
    # WooCommerce and its plugins
    "*?undo_item=",
    "*?add-to-wishlist=",
    "*?remove_from_wishlist=",
    "*?action=yith-woocompare-",
    # PrestaShop translates the cart's path, so only the query tells.
    r"re:\?(?=(.*&)?id_product=)(.*&)?(action=)?(add|delete|remove|update)(=|&|$)",
    "re:module[/=]blockwishlist(/|&|$)",
    # Magento
    r"re:/(checkout/cart/(addgroup|delete)|catalog/product_compare|wishlist/index/\w+)(/|\?|$)",
    # Bitrix lets a site rename the parameter.
    "re:=(ADD2BASKET|BUY(?=&(id|ID)=)|SUBSCRIBE_PRODUCT|(ADD_TO|DELETE_FROM)_COMPARE_[A-Z]+)(&|$)",
    "*?basketAction=",
    # Shoptet: /action/Cart/addCartItem/
    r"re:/action/(Cart/|[A-Z][A-Za-z]+/(add|change|delete|remove|set|toggle)([A-Z/?]|$))",
    # OpenCart
    r"re:route=(checkout(/|%2F)cart|product(/|%2F)compare|account(/|%2F)wishlist)([/.|%]|&remove=)",
)

_PATTERNS = many(kinds.text("PATTERN", ".+", "a pattern such as /private/"))
_SELECTOR = kinds.text("CSS")


@dataclass(frozen=True)
class Start:
    """Where the crawl starts"""

    url: tuple[str, ...] = setting(
        (),
        many(kinds.text("URL", ".+", "an address such as https://example.com")),
        "The site, or a static site's folder. Any further URLs are seeds.",
        '["https://example.com"]',
    )
    seed: tuple[str, ...] = setting(
        (),
        many(kinds.text("URL", ".+", "a URL or a path such as /offers/")),
        "Also start from this URL or path, for a section that no link leads to.",
        '["/offers/"]',
    )
    seeds: tuple[str, ...] = setting(
        (),
        many(kinds.source("FILE")),
        "Read seeds from a text list, spreadsheet, sitemap or feed: a file, a URL on the site,"
        " or - for standard input.",
        '["seeds.txt"]',
    )
    column: str | None = setting(
        None,
        kinds.text("NAME"),
        "The column that holds the URLs in a table, by header, letter or number.",
        '"Address"',
    )
    encoding: str | None = setting(
        None,
        kinds.ENCODING,
        "The encoding of your lists of URLs. Without it, one that is not UTF-8 is guessed.",
        '"windows-1250"',
    )
    list: bool = setting(
        False, SWITCH, "Check just the given URLs and their redirects, and follow no links."
    )
    sitemaps: bool = setting(True, SWITCH, "Take seeds from the site's existing sitemaps.")
    public_url: str | None = setting(
        None,
        kinds.text("URL"),
        "The public address of the copy or folder being crawled. The sitemap uses it.",
        '"https://example.com"',
    )
    robots: Path | None = setting(
        None, kinds.path("FILE"), "Obey this file instead of the site's robots.txt.", '"robots.txt"'
    )
    list_unlinked: bool = setting(
        False, SWITCH, "In a folder crawl, also check and list the HTML files that no link reaches."
    )


@dataclass(frozen=True)
class Scope:
    """What is listed"""

    include: tuple[str, ...] = setting(
        (),
        _PATTERNS,
        "List only URLs that match. Other pages are still searched for links.",
        '["/blog/"]',
    )
    exclude: tuple[str, ...] = setting(
        (),
        _PATTERNS,
        "Leave out URLs that match: a path prefix with * and $ as in robots.txt, re:REGEX, or"
        " one page's full URL.",
        '["/tag/", "*?sort="]',
    )
    exclude_from: tuple[Path, ...] = setting(
        (),
        many(kinds.path("FILE")),
        "Read exclusions from a file: URLs or patterns, one a line, or a spreadsheet of URLs.",
        '["reviewed.txt"]',
    )
    omit: tuple[str, ...] = setting(
        (),
        _PATTERNS,
        "Leave URLs that match out of the sitemap, but still crawl them and follow their links.",
        '["/category/"]',
    )
    allow: tuple[str, ...] = setting(
        (),
        _PATTERNS,
        "Never take URLs that match for a trap, a soft 404 or an action link.",
        '["/events/"]',
    )
    action_link: tuple[str, ...] = setting(
        ACTION_LINKS,
        _PATTERNS,
        "Action links, such as add to cart and log out, which are never fetched. Replaces the"
        " built-in list.",
    )
    types: tuple[str, ...] = setting(
        ("html", "pdf"),
        many(kinds.choice("html", "pdf"), commas=True),
        "The kinds of page to list.",
    )
    engine: tuple[str, ...] = setting(
        ("google",),
        many(kinds.choice("google", "bing", "yandex", "seznam"), commas=True),
        "The search engines whose robots rules and limits apply. The strictest wins.",
    )
    max_urls: int | None = setting(
        None, kinds.whole(1), "Fetch at most this many URLs, the nearest first.", "500"
    )
    max_depth: int | None = setting(
        None, kinds.whole(0), "Go at most this many clicks from a start URL.", "5"
    )
    ignore_noindex_header: bool = setting(
        False, SWITCH, "Set aside the site-wide X-Robots-Tag header of a staging copy."
    )


@dataclass(frozen=True)
class Reading:
    """How pages are read"""

    strip_param: tuple[str, ...] = setting(
        (),
        many(kinds.text("NAME", r"[^\s=&?]+", "a parameter's bare name"), commas=True),
        "Drop this query parameter from every URL, beside the tracking ones. * is a wildcard.",
        '["ref", "sort"]',
    )
    follow_nofollow: bool = setting(False, SWITCH, "Follow nofollow links and pages too.")
    content_selector: str = setting(
        "", _SELECTOR, "The part of a page whose changes move lastmod.", '"#content"'
    )
    ignore_selector: str = setting(
        "", _SELECTOR, "Parts of a page whose changes never move lastmod.", '".stock, .comments"'
    )


@dataclass(frozen=True)
class Network:
    """Requests"""

    user_agent: str = setting(
        f"Mozilla/5.0 (compatible; sitecomb/{VERSION})",
        kinds.text("TEXT", r"[^\x00-\x1f\x7f]+", "one line of text"),
        "The User-Agent header. robots.txt is always read as 'sitecomb'.",
    )
    header: tuple[str, ...] = setting(
        (),
        many(
            kinds.text("'NAME: VALUE'", r"(?a)[\w!#$%&'*+.^`|~-]+:[^\0-\x1f\x7f]*", "Name: value")
        ),
        "Send this header, to the site alone.",
        '["X-Preview-Token: ${PREVIEW_TOKEN}"]',
        secret=True,
    )
    auth: str | None = setting(
        None,
        kinds.text("USER:PASSWORD", r"[^:]*:.*", "user:password"),
        "HTTP basic authentication, sent to the site alone.",
        '"preview:${PREVIEW_PASSWORD}"',
        secret=True,
    )
    keep_cookies: bool = setting(
        False, SWITCH, "Carry cookies from page to page, as a browser does and no search engine."
    )
    ca_file: Path | None = setting(
        None,
        kinds.path("FILE"),
        "Also trust the certificates in this PEM file.",
        '"company-ca.pem"',
    )
    insecure: bool = setting(False, SWITCH, "Do not verify TLS certificates.")
    timeout: float = setting(30.0, DURATION, "The longest that one response may take.")
    max_page_bytes: int = setting(
        15 * 2**20, kinds.size(1024, 2**30), "The largest page that is read, after decompression."
    )


@dataclass(frozen=True)
class Pace:
    """Speed"""

    concurrency: int = setting(5, kinds.whole(1, 1000), "The most requests at once.")
    rate: float | None = setting(
        None, kinds.number(0.001, 1_000_000), "The most requests a second.", "10"
    )
    retries: int = setting(4, kinds.whole(0, 20), "How often a failed request is tried again.")
    workers: int | None = setting(
        None,
        kinds.whole(0, 64),
        "Worker processes beside the main one. By default they start when the crawl needs them.",
        "3",
    )
    max_time: float | None = setting(
        None,
        DURATION,
        "Stop after this long and publish nothing. The same command resumes.",
        '"2h"',
    )
    budget: int | None = setting(
        None,
        kinds.whole(2),
        "After the first crawl, make at most this many requests a run, and take the stored facts"
        " for the other pages.",
        "20000",
    )
    max_orphans: int = setting(
        1000,
        kinds.whole(0),
        "The most URLs to check that no link leads to and only imported files name.",
    )
