"""Rules for mod_rewrite. They test the request as it was sent, so no other rewrite sets one off."""

import logging
import re
from collections.abc import Iterator

from crawler.redirects.rules.address import request_pattern
from crawler.redirects.rules.plan import Kind, Plan

log = logging.getLogger(__name__)

_HEAD = """\
# Redirects for Apache, written by sitecomb. They need mod_rewrite. Include this file in the
# VirtualHost of the old addresses, or paste it into .htaccess, above any other RewriteRule.

RewriteEngine On"""
_LONGEST = 8_000  # bytes in a line of .htaccess
_MANY = 2_000  # rules, which cost a request a millisecond or two
_SPECIAL = re.compile(r"""[\\$%"'\s]""")


def apache_rules(plan: Plan) -> Iterator[str]:
    yield _HEAD
    for rule in plan.rules:
        pattern = request_pattern(rule.source, takes_any_query=rule.takes_any_query)
        target = _SPECIAL.sub(r"\\\g<0>", rule.location)
        # QSD would drop nothing but the old query, and a target's own replaces that anyway.
        flags = "R=301,L,NE" + ("" if rule.passes_query or "?" in target else ",QSD")
        lines = [rf"RewriteCond %{{THE_REQUEST}} ^\S+\s{pattern}\s"]
        if plan.is_by_host:
            host = re.escape(rule.source.host)
            lines.append(rf"RewriteCond %{{HTTP_HOST}} ^(?:www\.)?{host}(?::80|:443)?$ [NC]")
        lines.append(f"RewriteRule ^ {target} [{flags}]")
        if max(map(len, lines)) > _LONGEST:
            plan.name(rule, Kind.CANNOT_EXPRESS, "it is too long for Apache's configuration")
        else:
            yield "\n".join(["", *lines])
    if len(plan.rules) > _MANY:
        log.warning(
            "Apache tries these rules one by one, which slows every request. Where a whole folder"
            " has moved, one RewriteRule of your own can replace its rows."
        )
    if slashed := [rule for rule in plan.rules if "%2F" in rule.source.path]:
        log.warning(
            "Apache answers 404 to a path with %%2F, as on line %s, before it reads any rule."
            " Set `AllowEncodedSlashes NoDecode` in the VirtualHost.",
            slashed[0].line,
        )
