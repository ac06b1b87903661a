from crawler.web.structure import MOST_ENTRIES, folders


def described(rows):
    return {each.path: each.described() for each in folders(sorted(rows))}


def test_a_folder_holds_its_subfolders_and_its_own_urls():
    paths = ["/", "/?to=a/b", "/a", "/a-b/x/y", "/a/", "/a//z", "/a/b/1", "/a/b/2", "/a0"]
    found = described((path, "broken" if path == "/a/b/2" else "healthy") for path in paths)
    counts = {
        path: {entry["name"]: entry["count"] for entry in found[path]["entries"]}
        for path in ("/", "/a/")
    }
    assert counts == {
        "/": {"": 1, "?to=a/b": 1, "a": 1, "a-b/x/y": 1, "a/": 4, "a0": 1},
        "/a/": {"": 1, "/z": 1, "b/": 2},
    }
    whole = found["/"]["whole"]
    assert (whole["count"], whole["healthy"], whole["broken"]) == (9, 8, 1)
    assert (found["/"]["size"], found["/"]["subfolders"]) == (6, 2)


def test_a_crowded_folder_keeps_the_largest_and_the_most_troubled():
    pairs = [(f"/{n // 2:04}/{n}", "healthy") for n in range(2 * MOST_ENTRIES)]
    singles = [(f"/p{n}", "healthy") for n in range(20 * MOST_ENTRIES)]
    root = described([*pairs, *singles, ("/a", "needs-work"), ("/z", "broken")])["/"]
    assert root["size"] == 21 * MOST_ENTRIES + 2
    assert [entry["count"] for entry in root["entries"]] == [2] * MOST_ENTRIES + [1, 1]
    assert [entry["name"] for entry in root["entries"][-2:]] == ["z", "a"]
