import shlex

from tests.support.site import Reply, page

NAMES = [
    f"{taste} {leaf}"
    for taste in ("Smoky", "Sweet", "Wild")
    for leaf in ("Assam", "Sencha", "Oolong")
]


def listing(title, numbers, *more):
    entries = "".join(f'<li><a href="/tea/{n}/">{NAMES[n]}</a> {n + 3} EUR' for n in numbers)
    return page(*more, title=title, text=f"{len(numbers)} results<ul>{entries}</ul>")


def shop():
    views = [f"/shop?taste={n}" for n in range(6)]
    pagers = [f"/shop?page={n}" for n in range(2, 8)]
    posts = [f"/?id={n}" for n in range(6)]
    notes = [f"/note.php?n={n}" for n in range(6)]  # one title for all, as on old sites
    routes = {
        "/": page("/shop", *posts, *notes, "https://elsewhere.example/", title="Home"),
        "/shop": listing("Shop", range(9), *views, *pagers),
        **{path: listing("Shop", range(n, n + 3)) for n, path in enumerate(views)},
        **{path: listing("Shop", range(n, n + 2)) for n, path in enumerate(pagers)},
        **{path: page(title=f"Post {n}") for n, path in enumerate(posts)},
    }
    for path, name in zip(notes, NAMES, strict=False):
        routes[path] = page(title="Notes", text=f"We drank {name} all through the afternoon.")
    for n, name in enumerate(NAMES):
        routes[f"/tea/{n}/"] = page("reviews/add/", title=name, text=f"All about {name}.")
        routes[f"/tea/{n}/reviews/add/"] = page(title=f"Review {name}", text="Your name")
    return routes


def test_each_flag_removes_the_urls_in_question_and_no_others(serve, sitecomb):
    site = serve(shop())
    asked = sitecomb.crawl(site, "--json").json["questions"]
    assert [(each["kind"], each["urls"], each["flag"]) for each in asked] == [
        ("parameter", 6, "--exclude '*?taste='"),
        ("form", 9, "--exclude '/*/reviews/add/$'"),
    ]
    assert sitecomb.crawl(site, "--quiet").out == ""
    flags = [word for each in asked for word in shlex.split(each["flag"])]
    out = sitecomb.crawl(site, *flags, "--seed", "/shop?taste=1")
    assert sitecomb.listed() == {p for p in site.routes if "taste" not in p and "add" not in p}
    assert "Needs a look" not in out.out and "seed" not in out.err
    for line in ("15 left out", "15 Excluded", "15 by --exclude", "1 external URL linked to"):
        assert f" {line}" in out.out


def test_no_flag_is_offered_that_would_lose_a_page(serve, sitecomb):
    site = serve(shop() | {"/shop?taste=0": listing("Shop", [1], "/rare"), "/rare": page()})
    (asked,) = sitecomb.crawl(site, "--json", "--allow", "*/add/").json["questions"]
    assert (asked["kind"], asked["flag"]) == ("parameter", None)
    assert "only they lead to: 1." in asked["text"]


def test_a_crawl_that_ends_early_says_why(serve, sitecomb):
    site = serve({"/": page("/a", "/b", "/c"), "/a": Reply("A")})
    assert "--max-urls 2 cut the sitemap short" in sitecomb.crawl(site, "--max-urls", "2").out
    site.routes["/"] = page("/b", "/c", head='<meta name="robots" content="nofollow">')
    (asked,) = sitecomb.crawl(site, "--json", "--force").json["questions"]
    assert (asked["kind"], asked["urls"], asked["flag"]) == (
        "nofollow_start",
        2,
        "--follow-nofollow",
    )


def test_login_and_cart_are_asked_about_but_no_page_that_is_only_named_so(serve, sitecomb):
    accounts = {
        "/%D0%BA%D0%BE%D1%80%D0%B7%D0%B8%D0%BD%D0%B0/": page(title="Корзина", text="Пусто"),
        "/index.php?route=account/login": page("/password_reset.php", title="In", text="E-mail"),
    }
    others = {
        "/basket/": page(title="Baskets", text="Woven from willow. <img src=/willow.jpg>"),
        "/help/login": page(title="Logging in", text="Open the form and type your name. " * 30),
        "/cart-wheels": page(title="Wheels", text="Oak"),
    }
    reset = {"/password_reset.php": page(title="Reset", text="We will write to you.")}
    site = serve({"/": page(*accounts, *others)} | accounts | others | reset)
    (asked,) = sitecomb.crawl(site, "--json").json["questions"]
    assert (asked["kind"], asked["urls"]) == ("account", 3)
    assert sitecomb.crawl(site, "--json", "--allow", "/").json["questions"] == []
    assert sitecomb.crawl(site, "--json", *shlex.split(asked["flag"])).json["questions"] == []
    assert sitecomb.listed() == {"/", *others}


def test_no_flag_is_offered_where_the_urls_repeat_only_each_other(serve, sitecomb):
    routes = {"/": page(*(f"/commit?id={n}" for n in range(6)))}
    for n, name in enumerate(NAMES[:6]):
        change = f"<pre>{f'Brew {name} for longer. ' * 12}</pre>"
        routes[f"/commit?id={n}"] = page(f"/diff?id={n}", title="Repo", text=f"Commit{change}")
        routes[f"/diff?id={n}"] = page(f"/commit?id={n}", title="Repo", text=f"Diff{change}")
    (asked,) = sitecomb.crawl(serve(routes), "--json").json["questions"]
    assert (asked["urls"], asked["flag"]) == (12, None)
    assert "found on these alone" in asked["text"]
