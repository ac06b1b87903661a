import pytest

from crawler.audit.options import check_options
from crawler.errors import UsageError
from crawler.settings.audit import Audit


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"skip_check": ("thin",)}, "Did you mean 'thin-page'"),
        ({"skip_check": ("thin-page",), "fail_on": ("thin-page",)}, "Keep one"),
        ({"fail_on": ("broken-external-link",)}, "only with --check-external"),
        ({"extract": ("price=>>",)}, "not a CSS selector"),
        ({"extract": ("a=b", "a=i")}, "two columns"),
        ({"min_title_length": 61}, "above --max-title-length"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, message):
    with pytest.raises(UsageError, match=message):
        check_options(Audit(**settings))
