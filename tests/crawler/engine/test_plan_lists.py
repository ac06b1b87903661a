from crawler.api.features import features_for
from crawler.engine.plan import make_plan
from crawler.settings.load import load_settings


def test_an_encoding_counts_only_by_the_urls_that_it_gives(tmp_path):
    (tmp_path / "list.txt").write_text("/čaj\n", "cp1250")
    given = {"url": ["https://example.com"], "seeds": [str(tmp_path / "list.txt")]}
    given["exclude-from"] = given["seeds"]

    def shape(**more):
        settings = load_settings(given | more, None, {})
        return make_plan(settings, features_for(settings)).shape.items()

    assert shape(encoding="windows-1250") == shape()
    assert {key for key, _ in shape(encoding="latin1") - shape()} == {"seeds", "exclude"}
