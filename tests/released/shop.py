"""The site behind the released files, and the nights on which it is crawled.

A state holds the site's address and the time. So the shop has a fixed name, served by a proxy on
loopback, and the command's clock is set to the night in question. Changing a page is an edit.
"""

import time
from datetime import UTC, datetime, timedelta

from tests.support.site import Reply, page, redirect, typed

SHOP = "http://shop.test"
PRODUCTS = [f"/tea/{n}" for n in range(14)]
INDEXNOW = ("--indexnow-key", "0123456789abcdef", "--indexnow-endpoint", f"{SHOP}/indexnow")
_FIRST_NIGHT = datetime(2025, 3, 3, 2, tzinfo=UTC)
_WORDS = "amber brisk clove dusky earthy floral grassy honeyed inky jasmine keen lemony malty nutty"


def product(number, remark="", head=""):
    word = _WORDS.split()[number]
    text = (
        f"Our {word} tea is picked by hand and dried slowly, which keeps its {word} taste. {remark}"
        f'<img src="/{word}.png" alt="{word}" width="600"><b class="price">{number + 90} Kč</b>'
    )
    if number == 2:
        head += '<meta property="article:modified_time" content="2024-05-06T07:08:09Z">'
    headers = {"ETag": f'"{number}-{len(remark + head)}"'} if number % 2 else {}
    return page("/", title=f"The {word} tea", head=head, text=text, headers=headers)


def home(products=PRODUCTS):
    others = ("/čaj", "/moved", "/missing", "/hidden", "/copy", "/private", "http://other.test/")
    return page(*products, *others, title="A tea shop", text="Loose tea from small gardens.")


def routes(changes=None):
    """The shop since its second night. Nothing leads to /orphan any more."""
    paths = {
        "/robots.txt": typed("User-agent: *\nDisallow: /private\nDisallow: /košík\n", "text/plain"),
        "/": home(),
        **{path: product(number) for number, path in enumerate(PRODUCTS)},
        "/%C4%8Daj": page("/", title="Čaj", text="Зелёный чай, zelený čaj."),
        "/orphan": page("/", title="Teapots", text="No page links to our clay teapots."),
        "/moved": redirect("/tea/0"),
        "/hidden": page(title="Hidden", head='<meta name="robots" content="noindex">'),
        "/copy": page(title="Copy", head='<link rel="canonical" href="/tea/0">'),
        "/indexnow": Reply(),
    }
    return {SHOP + path: reply for path, reply in (paths | (changes or {})).items()}


def day(night):
    return f"{_FIRST_NIGHT + timedelta(days=night):%Y-%m-%d}"


def on(night, proxy, env=None):
    """The options that run a command on that night."""
    seconds = (_FIRST_NIGHT + timedelta(days=night)).timestamp() - time.time()
    return {"days_later": seconds / 86_400, "env": {"http_proxy": proxy.origin, **(env or {})}}
