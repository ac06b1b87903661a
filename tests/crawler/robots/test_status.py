import pytest

from crawler.robots.policy import Policy
from crawler.robots.status import availability, file_in_force


@pytest.mark.parametrize(
    ("statuses", "meaning", "allowed"),
    [
        ((200, 204), "rules", [True, False]),
        ((301, 401, 403, 404, 410), "missing", [True, True]),
        ((None, 429, 500, 503), "unreachable", [False, False]),
    ],
)
def test_what_a_status_means(statuses, meaning, allowed):
    for status in statuses:
        assert availability(status) == meaning
        policy = Policy(file_in_force(status, b"User-agent: *\nDisallow: /b"), "sitecomb")
        assert [policy.allows(f"https://a.example/{page}") for page in "ab"] == allowed
