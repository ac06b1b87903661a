import gzip
import random
import sqlite3
from contextlib import closing

import pytest

from crawler.audit.analysis import ensure_audit
from crawler.errors import UsageError
from crawler.store import results
from crawler.store.database import open_store
from tests.released.shop import SHOP
from tests.support.shared import ROOT

AUDITED = gzip.decompress((ROOT / "tests/released/d8fef04/audited/state.db.gz").read_bytes())


@pytest.mark.parametrize(
    ("sound", "spoiled", "line"),
    [
        (b"CREATE TABLE failing", b"CREATE T\x94BLE failing", ("why", "/")),
        (b"CREATE TABLE failing", b"CREATE T\x94BLE failing", ("crawl", "./site")),
        (b"    parent INTEGER", b"    parens INTEGER", ("why", "/moved")),
        (b'"site":"http', b'"site":"h\xfftp', ("diff",)),
        (b"shop.test/tea/5", b"sho\xf0.test/tea/5", ("export", "pages")),
        (b"redirected", b"redirecteb", ("why", "/moved")),
        (b'"external": 1', b'"e|ternal": 1', ("report", "report")),
        (b'"external": 1', b'"external"; 1', ("report", "report")),
    ],
)
def test_a_changed_byte_is_called_damage(sitecomb, sound, spoiled, line):
    assert sound in AUDITED
    sitecomb.state.write_bytes(AUDITED.replace(sound, spoiled))
    if "crawl" in line:
        (sitecomb.folder / "site").mkdir()
        line = *line, "--public-url", SHOP
    assert "state.db is damaged" in sitecomb(*line, "--state", "state.db", code=2).err


def test_random_damage_is_harmless_or_named(tmp_path):
    dice, used = random.Random(1), [place for place, byte in enumerate(AUDITED) if byte]
    named = 0
    for number in range(60):
        data = bytearray(AUDITED)
        for place in dice.sample(used, 3):
            data[place] = dice.randrange(256)
        (path := tmp_path / f"{number}.db").write_bytes(data)
        try:
            with open_store(path) as store:
                ensure_audit(store)
                if visit := results.visit_of(store, f"{SHOP}/moved"):
                    results.click_path(store, visit)
                store.sql.execute("SELECT * FROM visits JOIN responses USING (id)").fetchall()
        except UsageError:
            named += 1
    assert 0 < named < 60


def test_a_fault_in_the_code_is_not_blamed_on_a_sound_file(tmp_path):
    (path := tmp_path / "state.db").write_bytes(AUDITED)
    with closing(sqlite3.connect(path)) as sql:
        sql.execute("CREATE TABLE the_users_own (x)")
    with pytest.raises(UnicodeDecodeError), open_store(path, write=True) as store:
        store.sql.execute("UPDATE visits SET verdict = 'not yet saved'")
        b"\xff".decode()
