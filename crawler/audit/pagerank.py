"""PageRank in memory that grows with the URLs, not with the links."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, MutableSequence, Sequence

_DAMPING = 0.85
_MOST_ROUNDS = 30
# Scores are whole numbers on a logarithmic scale, so a rank need not be known any closer.
_SETTLED = 0.01


def link_scores(
    graph: Callable[[], Iterable[tuple[int, Sequence[int]]]],
    forwardings: Iterable[tuple[int, int]],
    out_degrees: MutableSequence[int],
) -> Iterator[tuple[int, int]]:
    """Each node with its score: 1 for one that nothing links to, and 100 for the strongest.

    `graph` gives each node with its sources, anew for each round, and `out_degrees` counts those
    links. A node that forwards (by a redirect or a canonical) gives its rank to its target alone.
    """
    forwarded: defaultdict[int, list[int]] = defaultdict(list)
    handed_on: dict[int, float] = {}
    for source, target in forwardings:
        forwarded[target].append(source)
        out_degrees[source] = 0
        handed_on[source] = _DAMPING / (1 - _DAMPING)
    # The unit is what each node is given for nothing. New ranks count at once (Gauss-Seidel).
    ranks = [0.0] * len(out_degrees)
    shares = [degree and _DAMPING / (1 - _DAMPING) / degree for degree in out_degrees]
    for _ in range(_MOST_ROUNDS):
        is_settled, given, lost, share_of = True, 0, 0.0, shares.__getitem__
        for node, sources in graph():
            rank = sum(map(share_of, sources), 1.0)
            if node in forwarded:
                rank += sum(map(handed_on.__getitem__, forwarded[node]))
            if is_settled and abs(rank - ranks[node]) > _SETTLED * rank:
                is_settled = False
            degree = out_degrees[node]
            ranks[node], shares[node] = rank, degree and _DAMPING * rank / degree
            if forwards := node in handed_on:
                handed_on[node] = _DAMPING * rank
            given += 1
            lost += rank * (1 - _DAMPING) if degree or forwards else rank
        if is_settled:
            break
        # In the end as much is lost as is given. Scaling to that now saves most of the rounds.
        scaled = (given / lost).__mul__
        shares = list(map(scaled, shares))
        handed_on = {node: scaled(share) for node, share in handed_on.items()}
    span = math.log(max(*ranks, 1.0)) or 1.0
    return (
        (node, 1 + round(99 * math.log(rank) / span)) for node, rank in enumerate(ranks) if rank
    )
