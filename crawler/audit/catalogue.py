"""Every check. An id never changes its meaning."""

from crawler.audit.checks import responses
from crawler.extras.audit import Severity

SECTIONS = (responses.section,)

# By id, the gravest first.
CHECKS = {
    check.id: check
    for severity in Severity
    for section in SECTIONS
    for check in section.checks
    if check.severity is severity
}
