import base64
import json
import re

from crawler.robots.file import parse_robots
from crawler.robots.policy import Policy
from tests.support.shared import ROOT, SHARED, needs_shared


def passes(vector):
    if "robots" in vector:
        data = vector["robots"].encode()
    else:
        data = base64.b64decode(vector["robots_b64"])
    return Policy(parse_robots(data), vector["agent"]).allows(vector["url"]) == vector["allowed"]


@needs_shared
def test_the_vectors_that_fail_are_exactly_the_documented_deviations():
    vectors = json.loads((SHARED / "conformance/robots-spec.json").read_text("utf-8"))
    manual = (ROOT / "docs/robots-matching.md").read_text("utf-8")
    documented = set(re.findall(r"`((?:correctness|stress)/[^`]+#[\d.]+)`", manual))
    assert {vector["source"] for vector in vectors if not passes(vector)} == documented
    assert f"{len(vectors) - len(documented)} of the {len(vectors)}" in manual
