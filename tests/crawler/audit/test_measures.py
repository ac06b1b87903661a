"""PageRank, near duplicates, and tables that are written in several batches."""

import math
import random

import pytest

from crawler.audit.facts.wording import read_wording
from crawler.audit.pagerank import link_scores
from crawler.audit.similar import near_duplicates
from crawler.audit.tables import queries, writer
from crawler.audit.tables.links import source_ids
from crawler.store.database import open_store
from tests.support.audited import prose


@pytest.mark.parametrize("most_links", [1, 3, 20])
def test_link_scores_agree_with_plain_power_iteration(most_links):
    chance, nodes = random.Random(most_links), range(200)
    targets = [
        {int(200 * chance.random() ** 3) for _ in range(chance.randint(0, most_links))} - {node}
        for node in nodes
    ]
    sources = [[source for source in nodes if node in targets[source]] for node in nodes]
    ranks = [1.0] * 200
    for _ in range(200):
        ranks = [1 + sum(0.85 * ranks[s] / len(targets[s]) for s in each) for each in sources]
    scores = dict(link_scores(lambda: enumerate(sources), (), list(map(len, targets))))
    for node, rank in enumerate(ranks):
        assert scores[node] == pytest.approx(1 + 99 * math.log(rank, max(ranks)), abs=1.5)


def test_a_copy_of_the_home_page_hands_its_whole_rank_on():
    home, copy, others = 0, 1, range(2, 52)
    graph = {home: [], copy: others, **dict.fromkeys(others, (home, copy))}
    scores = dict(link_scores(graph.items, [(copy, home)], [50, 50, *[1] * 50]))
    assert (scores[copy], scores[home]) == (100, 97)  # 1 + 0.85 times the copy's rank of 121


def test_near_duplicates_are_found_among_pages_of_one_template():
    template = prose("template", 200)
    texts = [f"{template} {prose(n, 200)}" for n in range(300)]
    copies = [text.replace(text.split()[300], "changed") for text in texts[:50]]
    sketches = enumerate(read_wording(text)[2] for text in texts + copies)
    groups = near_duplicates(sketches, 0.9)
    assert {leader: [page for page, _ in others] for leader, others in groups.items()} == {
        n: [300 + n] for n in range(50)
    }


def test_sources_add_up_over_batches(tmp_path):
    with open_store(tmp_path / "state.db", write=True) as store:
        inlinks, groups = writer.Inlinks(store), writer.Groups(store)
        for source in (1, 256, 65_536):  # packed, these hold zero bytes
            inlinks.add(source, [7, 7], {7}, set())
            groups.add(source, [("image", "x")])
            inlinks.flush()
            groups.flush()
        assert source_ids(store, 7) == [1, 256, 65_536]
        assert [list(ids) for _, ids in queries.groups(store, "image")] == [[1, 256, 65_536]]
        assert store.value("SELECT inlinks || ' ' || unique_inlinks FROM audit_inlinks") == "6 3"
