import random
from collections import Counter

from crawler.store.database import open_store
from crawler.ui.watch.tally import Tally

BLOCK = 20
ADD = "INSERT INTO visits (id, seed, hops, provisional, verdict) VALUES (?, 0, 0, 0, ?)"
ANSWER = """UPDATE visits SET verdict = 'listed', status = 200 WHERE seq IN (
            SELECT seq FROM visits WHERE verdict IS NULL AND seq != 3 ORDER BY seq LIMIT ?)"""


def test_it_follows_a_crawl_by_reading_few_rows(tmp_path):
    chance, tally, ids, statements = random.Random(1), Tally(BLOCK), iter(range(10**6)), []
    with open_store(tmp_path / "state.db", write=True) as store:

        def truth():
            rows = store.sql.execute("SELECT coalesce(verdict, 'queued') FROM visits")
            return Counter(verdict for (verdict,) in rows)

        store.sql.set_trace_callback(statements.append)
        for _ in range(60):  # the third URL awaits its retry throughout
            found = [chance.choice([None, None, "external"]) for _ in range(chance.randrange(80))]
            store.sql.executemany(ADD, [(next(ids), each) for each in [None] * 3 + found])
            store.sql.execute(ANSWER, (chance.randrange(30),))
            statements.clear()
            tally.update(store)
            assert len(statements) < 14
            assert tally.verdicts == truth()

        store.sql.execute("UPDATE visits SET verdict = 'trap' WHERE seq % 7 = 0")
        for _ in range(truth().total() // BLOCK):
            tally.update(store)
        assert tally.verdicts == truth()
