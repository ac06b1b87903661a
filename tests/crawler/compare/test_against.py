import json

import pytest

from crawler.tools.lists.claims import claim_of

THEIRS = """\ufeff"Address","Content Type","Status Code","Indexability","Indexability Status"
"{0}/?utm_source=x","text/html","200","Non-Indexable","Canonicalised"
"{0}/","text/html; charset=UTF-8","200","Indexable",""
"{0}/caf%c3%a9","text/html","200","Indexable",""
"{0}/formula","text/html","503","Non-Indexable","Server Error"
"{0}/hidden","text/html","200","Indexable",""
"{0}/gone","text/html","404","Non-Indexable","Client Error"
"{0}/lost","text/html","200","Indexable",""
"{0}/%6Cost#top","text/html","200","Indexable",""
"{1}/","text/html","200","Indexable",""
"{0}/a.png","image/png","200","Indexable",""
"{0}/bundle","application/javascript","200","Indexable",""
"https://other.example/","text/html","200","Indexable",""
"""


def against(command, source, *flags, **options):
    return command("diff", "--against", source, "--state", command.state, *flags, **options)


def test_each_difference_from_a_screaming_frog_export_is_explained(audited, tmp_path):
    origin, secure = audited.origin, audited.origin.replace("http", "https")
    (path := tmp_path / "internal_all.csv").write_text(THEIRS.format(origin, secure), "utf-8")
    result = json.loads(against(audited, path, "--json").out.replace(origin, ""))
    assert (result["in_both"], result["ignored_rows"]) == (2, {"assets": 2, "external": 1})
    assert [(each["url"], each["cause"], each["verdict"]) for each in result["only_theirs"]] == [
        ("/hidden", "left_out", "noindex"),
        ("/lost", "never_linked", None),
        (f"{secure}/", "other_origin", None),
    ]
    assert {each["url"]: each["reason"] for each in result["only_ours"]} == {
        "/formula": "theirs says non-indexable (Server Error, status 503)",
        "/orphan": "absent from theirs; it is a seed",
        "/a;=b": "absent from theirs; we reached it from /",
    }


def test_a_list_of_paths_as_text(audited):
    result = against(audited, "-", stdin="/\n/café\n/formula\n/a;=b\n/old\n/style.css?v=1\n")
    assert result.out.replace(audited.origin, "").splitlines() == [
        "+ /orphan  absent from theirs; it is a seed",
        "- /old  Redirected (HTTP 301 to /older)",
    ]
    assert "4 in both, 1 only ours (+), 1 only theirs (-)" in result.err


def test_our_own_sitemap_and_export_agree_with_the_crawl(audited, tmp_path):
    audited("export", "pages", "-o", path := tmp_path / "all.xlsx", "--state", audited.state)
    for source in (audited.sitemap, path):
        result = against(audited, source, "--json").json
        assert (result["in_both"], result["only_ours"], result["only_theirs"]) == (5, [], [])


def test_the_file_of_another_site_is_refused(audited):
    assert "no pages of" in against(audited, "-", stdin="https://other.example/", code=2).err


@pytest.mark.parametrize(
    ("path", "cells", "claim"),
    [
        ("/a", {}, (True, None)),
        ("/a", {"Status Code": "200.0"}, (True, None)),
        ("/a", {"status_code": "301"}, (True, "status 301")),
        ("/a", {"Status Code": "503", "Indexability": "Indexable"}, (True, None)),
        ("/a", {"Indexierbarkeit": "Nicht indexierbar"}, (True, "no reason given")),
        ("/a.pdf", {"Content": "application/pdf"}, (True, None)),
        ("/node.js", {"Content Type": "text/html"}, (True, None)),
        ("/a.png", {"Content Type": "text/html", "Status Code": "404"}, (False, "status 404")),
    ],
)
def test_what_a_row_claims(path, cells, claim):
    assert claim_of(f"https://example.com{path}", cells) == claim
