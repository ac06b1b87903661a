import pytest

from crawler.urls.staging import Stage, stage_of

LOCAL, STAGING, PERHAPS = Stage


@pytest.mark.parametrize(
    ("host", "own_host", "expected"),
    [
        *((host, "www.kolo.cz", LOCAL) for host in ("localhost", "kolo.localhost", "kolo.local")),
        *((host, "kolo.cz", LOCAL) for host in ("127.0.0.1", "::1", "192.168.1.5", "kolo.test")),
        ("staging.kolo.cz", "www.kolo.cz", STAGING),
        ("staging2.kolo.co.uk", "blog.kolo.co.uk", STAGING),
        ("kolo-staging.hosting.example", "kolo.cz", STAGING),
        ("staging.test-kolo.cz", "test-kolo.cz", STAGING),
        ("dev.kolo.cz", "kolo.cz", PERHAPS),
        ("localhost", "kolo.test", LOCAL),
        ("blog.kolo.test", "kolo.test", None),
        *((host, "kolo.cz", None) for host in ("blog.kolo.cz", "kolo.dev", "backstage.kolo.cz")),
        *((host, "kolo.cz", None) for host in ("staging.kolotoc.cz", "8.8.8.8", "localhost.cz")),
        ("blog.stage.cz", "stage.cz", None),
        *(("localhost", own, None) for own in ("127.0.0.1", "10.0.0.2", "staging.kolo.cz")),
        ("staging.kolo.cz", "dev.kolo.cz", None),
    ],
)
def test_a_host_is_judged_beside_the_sites_own(host, own_host, expected):
    assert stage_of(host, own_host) is expected
