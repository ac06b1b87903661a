"""What the answer to a request for robots.txt means (RFC 9309, section 2.3.1)."""

from enum import StrEnum

from crawler.robots.file import RobotsFile, parse_robots


class Availability(StrEnum):
    RULES = "rules"  # the body decides
    MISSING = "missing"  # everything is allowed
    UNREACHABLE = "unreachable"  # everything is forbidden


def availability(status: int | None) -> Availability:
    """Interpret the last HTTP status of the request; None stands for no answer at all.

    A 3xx here is a redirect that the caller gave up on, which counts as a missing file.
    429 is the one 4xx that says "not now" rather than "no file", and Google reads it so.
    """
    if status is None or status == 429 or not 200 <= status < 500:
        return Availability.UNREACHABLE
    return Availability.RULES if status < 300 else Availability.MISSING


def file_in_force(status: int | None, body: bytes) -> RobotsFile:
    """Return the rules to obey after such an answer: the body's, none, or a ban on everything."""
    stand_ins = {Availability.MISSING: b"", Availability.UNREACHABLE: b"User-agent: *\nDisallow: /"}
    return parse_robots(stand_ins.get(availability(status), body))
