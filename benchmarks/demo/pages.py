"""What the demo site, a small tea shop, answers to each request."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Response:
    body: str = ""
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)


def page(title: str, content: str, *, head: str = "", status: int = 200) -> Response:
    return Response(
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>{head}'
        f'</head><body><nav><a href="/">Home</a></nav><main><h1>{title}</h1>{content}</main>'
        "</body></html>",
        status,
    )


def links(targets: dict[str, str]) -> str:
    items = "".join(f'<li><a href="{href}">{text}</a></li>' for href, text in targets.items())
    return f"<ul>{items}</ul>"


HOME_LINKS = {
    "/teas/": "Our teas",
    "/about.html": "About us",
    "https://growers.example/": "Our growers",  # another site
    "/account/": "Your account",  # blocked by robots.txt
    "/shop": "Shop",  # a redirect
    "/offers.html": "Offers",  # a meta refresh
    "/gift-cards.html": "Gift cards",  # 404
    "/stock.html": "Stock levels",  # 500
    "/tracking.html": "Track a parcel",  # no response
    "/prices.csv": "Price list",  # not a page
    "/thanks.html": "Newsletter",  # noindex
    "/archive/": "Archive",  # the way into a trap
}
TEA_LINKS = {
    "assam.html": "Assam",
    "sencha.html?utm_source=menu": "Sencha",  # listed without its tracking parameter
    "sencha.html?view=print": "Sencha, for printing",  # canonicalised
    "assam.html?add-to-cart=1": "Buy Assam",  # an action link
    "oolong.html": "Oolong",  # a soft 404
    "index.html": "All teas",  # a duplicate of /teas/
}
TEAS = page("Our teas", links(TEA_LINKS))
SENCHA = page(
    "Sencha",
    "<p>A steamed green tea from Japan. Brew it for one minute at 70 degrees.</p>",
    head='<link rel="canonical" href="/teas/sencha.html">',
)
# Served at every depth, so its relative link leads one folder deeper for ever.
ARCHIVE = page("Archive", '<p>Notes on past harvests.</p><a href="older/">Older notes</a>')
# Like many shops, this one answers 200 for addresses that it does not know.
NOTHING_HERE = page("Page not found", "<p>Sorry, we could not find that page.</p>")

ROUTES: dict[str, Response | None] = {
    "/": page("The Tea Shop", links(HOME_LINKS)),
    "/robots.txt": Response("User-agent: *\nDisallow: /account/\n", content_type="text/plain"),
    "/sitemap.xml": Response(status=404),
    "/about.html": page("About us", "<p>We sell loose tea, bought straight from the garden.</p>"),
    "/teas/": TEAS,
    "/teas/index.html": TEAS,
    "/teas/assam.html": page("Assam", "<p>A malty black tea from India that takes milk.</p>"),
    "/teas/sencha.html": SENCHA,
    "/account/": page("Your account", "<p>Orders and addresses.</p>"),
    "/shop": Response(status=301, headers={"Location": "/teas/"}),
    "/offers.html": page("Offers", "", head='<meta http-equiv="refresh" content="0; url=/teas/">'),
    "/gift-cards.html": page("Gift cards are gone", "", status=404),
    "/stock.html": page("The stock database is down", "", status=500),
    "/tracking.html": None,
    "/prices.csv": Response("tea,price\nAssam,6.50\nSencha,8.00\n", content_type="text/csv"),
    "/thanks.html": page("Thanks for signing up", "", head='<meta name=robots content="noindex">'),
}

LISTED = {"/", "/about.html", "/archive/", "/teas/", "/teas/assam.html", "/teas/sencha.html"}
WORTH_EXPLAINING = "/teas/sencha.html?view=print"


def answer(target: str) -> Response | None:
    """The response to a request target, or None to hang up without one."""
    path = target.partition("?")[0]
    if path.replace("older/", "") == "/archive/":
        return ARCHIVE
    return ROUTES.get(path, NOTHING_HERE)
