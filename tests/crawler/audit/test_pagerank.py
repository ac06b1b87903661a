import math
import random

import pytest

from crawler.audit.pagerank import link_scores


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
