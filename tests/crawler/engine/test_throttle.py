"""The throttle against simulated servers, on a simulated clock."""

import heapq
import random

import pytest

from crawler.engine.throttle import Throttle


def simulate(server, pages, concurrency=5):
    """`server(now, active)` gives a status, seconds and Retry-After. Returns time and refusals."""
    throttle, flying = Throttle(concurrency, 0.0), []
    now = paused_until = 0.0
    last_start, done, refused, most = -1e9, 0, 0, []
    while done < pages:
        slots, interval, pause = throttle.budget()
        paused_until = max(paused_until, now + pause)
        start = max(now, paused_until, last_start + interval)
        if len(flying) < slots and (not flying or start < flying[0][0]):
            now = last_start = start
            status, seconds, wait = server(now, len(flying) + 1)
            heapq.heappush(flying, (now + seconds, seconds, status, wait or 0))
            most.append(len(flying))
            continue
        now, seconds, status, wait = heapq.heappop(flying)
        if status == 200:
            done += 1
            throttle.answered(now, seconds)
        else:
            refused += 1
            throttle.refused(now, seconds, status, wait or None)
    return now, refused, most


def limited(rate, burst, status, wait):
    tokens, last = burst, 0.0

    def server(now, _active):
        nonlocal tokens, last
        tokens, last = min(burst, tokens + (now - last) * rate), now
        if tokens < 1:
            return status, 0.002, wait
        tokens -= 1
        return 200, 0.01, None

    return server


@pytest.mark.parametrize("burst", [1, 5, 20, 100])
@pytest.mark.parametrize(("status", "wait"), [(429, 1), (429, None), (503, None)])
@pytest.mark.parametrize("concurrency", [5, 32])
def test_a_rate_limit_is_found_and_kept(burst, status, wait, concurrency):
    seconds, refused, _ = simulate(limited(20, burst, status, wait), 1000, concurrency)
    assert refused < 50
    assert seconds < 1.6 * 1000 / 20


def test_a_very_low_limit_is_found_too():
    seconds, refused, _ = simulate(limited(1, 2, 429, None), 200)
    assert refused < 30
    assert seconds < 2 * 200


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("status", [429, 503])
def test_random_faults_do_not_bring_it_to_a_crawl(seed, status):
    dice = random.Random(seed)
    seconds, _, _ = simulate(lambda *_: (status if dice.random() < 0.1 else 200, 0.01, None), 1000)
    assert seconds < (40 if status == 503 else 200)  # each 429 is worth a second's pause


def test_it_starts_gently_and_reaches_the_limit():
    _, _, at_once = simulate(lambda *_: (200, 0.1, None), 500, 64)
    assert [max(at_once[:sent]) for sent in (2, 8, 26)] == [2, 6, 18]  # tripling each round trip
    assert max(at_once) == 64


def test_it_backs_off_while_the_server_struggles_and_then_recovers():
    def server(now, active):
        return 200, 0.05 * (active if 5 < now < 25 else 1), None

    _, _, at_once = simulate(server, 4000, 20)
    busy = at_once.index(20)
    assert min(at_once[busy:]) <= 5
    assert at_once[-1] == 20
