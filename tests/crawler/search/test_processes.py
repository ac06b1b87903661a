import re

import psutil
import pytest

from crawler.errors import UsageError
from crawler.search import processes


def test_results_keep_their_order_until_a_slow_expression_is_stopped(monkeypatch):
    monkeypatch.setattr(processes, "SECONDS", 0.05)
    monkeypatch.setattr(processes, "_MOST_PROCESSES", 2)
    before, results = set(psutil.Process().children()), []
    texts = [f"{n}!" for n in range(600)] + ["1" * 60]
    work = ((number, text, 0) for number, text in enumerate(texts))
    with pytest.raises(UsageError, match="too slow, and was stopped"):
        for each in processes.map_in_processes(re.compile(r"((?:\d+)+)!").findall, work):
            results.append(each)
    assert results == [(n, [str(n)]) for n in range(600)]
    assert set(psutil.Process().children()) <= before
