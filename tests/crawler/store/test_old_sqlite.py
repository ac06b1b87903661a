"""CI runs the main paths on SQLite 3.34. This reads the SQL of all the others."""

import ast
import re

import pytest

from tests.support.shared import ROOT

_TOO_NEW = re.compile(
    r"ON\s+CONFLICT\s+DO\s+UPDATE|\b(RETURNING|MATERIALIZED|DROP\s+COLUMN|DISTINCT\s+FROM)\b"
    r"|\)\s*STRICT\b|\b(RIGHT|FULL)\s+(OUTER\s+)?JOIN|->>"
    r"|\b(unixepoch|concat|concat_ws|string_agg|octet_length|unhex|jsonb\w*|floor|ceil|ln)\("
)


@pytest.mark.parametrize(
    "sql", ["ON CONFLICT\n DO UPDATE SET a = 1", "DELETE FROM t RETURNING id", "SELECT unixepoch()"]
)
def test_newer_sql_is_recognised(sql):
    assert _TOO_NEW.search(sql)


def test_no_sql_needs_a_later_sqlite():
    found = [
        f"{path.relative_to(ROOT)}:{node.lineno}: {match[0]}"
        for path in (ROOT / "crawler").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and (match := _TOO_NEW.search(str(node.value)))
    ]
    assert found == []
