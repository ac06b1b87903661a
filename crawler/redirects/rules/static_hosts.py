"""Rules as `_redirects`. The format has no escapes, so some URLs cannot be written in it."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator

from crawler.redirects.rules.address import Address
from crawler.redirects.rules.plan import Kind, Plan, Rule
from crawler.urls.identity import split_origin, uniform_escapes

log = logging.getLogger(__name__)

_HEAD = "# Redirects written by sitecomb. Put them above any rule with * in the site's _redirects."
_WILDCARD = re.compile(r"\*|:[A-Za-z]")
_PARAMETER = re.compile(r"(?!/|https?:)[^=]+=[^:].*")
_PLACEHOLDER = re.compile(r":(\w+)", re.ASCII)


def static_host_rules(plan: Plan) -> Iterator[str]:
    def place(address: Address) -> tuple[str, str]:
        return address.host if plan.is_by_host else "", address.path.rstrip("/")

    targets = defaultdict[tuple[str, str], set[Address]](set)
    twins = defaultdict[object, list[Rule]](list)
    for rule in plan.rules:
        targets[place(rule.target)].add(rule.target)
        twins[place(rule.source), _pairs(rule.source)].append(rule)
    yield _HEAD
    has_queries = False
    # The first rule that matches decides, and one with fewer parameters matches more.
    for rule in sorted(plan.rules, key=lambda rule: -len(_pairs(rule.source))):
        origin, rest = split_origin(rule.old)
        path, _, query = uniform_escapes(rest).partition("?")
        parameters = query.split("&") if query else []
        alike = twins[place(rule.source), _pairs(rule.source)]
        if obstacle := _misread(rule, path, parameters) or _overreach(
            rule, alike, targets[place(rule.source)]
        ):
            plan.name(rule, Kind.CANNOT_EXPRESS, f"_redirects {obstacle}")
        else:
            has_queries |= bool(parameters)
            source = origin + path if plan.is_by_host else path
            yield " ".join([source, *parameters, rule.location, "301"])
    if has_queries or plan.is_by_host:
        log.warning("Netlify reads the rules that match a query or a host. Other hosts may not.")


def _pairs(address: Address) -> frozenset[str]:
    return frozenset(filter(None, address.query.split("&")))


def _misread(rule: Rule, path: str, parameters: list[str]) -> str:
    if _WILDCARD.search(path):
        return "takes * and :name for wildcards"
    names = {each.partition("=")[0] for each in parameters}
    if len(names) < len(parameters) or not all(map(_PARAMETER.fullmatch, parameters)):
        return "matches only a query of distinct name=value pairs"
    filled = {"splat", *(each.partition("=")[2] for each in parameters)}
    if names := filled.intersection(_PLACEHOLDER.findall(rule.location)):
        return f"takes :{min(names)} in the target for a placeholder"
    return ""


def _overreach(rule: Rule, alike: list[Rule], targets: set[Address]) -> str:
    ignored = "ignores a final slash and further parameters"
    if any(_pairs(rule.source) <= _pairs(target) for target in targets):
        return f"{ignored}, so the rule would also catch a target of the table"
    if rival := next((each for each in alike if each.target != rule.target), None):
        return f"{ignored}, so it cannot tell this from line {rival.line}"
    return ""
