import pytest

from crawler.settings.load import settings_from_keywords
from crawler.ui.secrets import without_secrets


@pytest.mark.parametrize(
    ("given", "text", "shown"),
    [
        ({"auth": "me:open sesame"}, "302 to /in?as=open%20sesame", "302 to /in?as=•••"),
        ({"header": ["X-Key: 0123456789"]}, "names /0123456789/", "names /•••/"),
        (
            {"url": "https://me:a/b c@shop.test"},
            "https://me:a/b c@shop.test",
            "https://•••@shop.test",
        ),
        ({"url": "me:a/b@shop.test"}, "me:a/b@shop.test is none", "•••@shop.test is none"),
        ({}, "on-publish: ['up', 'pw'] will not do: no", "on-publish: the value will not do: no"),
        ({"header": ["Authorization: Bearer 0123456789ab"]}, "is 0123456789ab", "is •••"),
        ({"auth": "me:bestshop", "url": "new.bestshop.test"}, "https://new.bestshop.test/", None),
        ({"auth": "me:external"}, "external", None),
        ({}, 'links to "mailto:me@shop.test"', None),
        ({"auth": "me:shop"}, "3 pages under /shop/", None),
        ({"url": "http://shop.test:81/@me"}, "http://shop.test:81/@me", None),
    ],
)
def test_a_secret_is_hidden_in_any_spelling_and_the_rest_stays(given, text, shown):
    assert without_secrets(text, settings_from_keywords(given, {})) == (shown or text)
