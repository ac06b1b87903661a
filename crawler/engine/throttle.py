"""How hard the site may be pressed right now. The caller supplies the time.

Two limits adapt. The *window* (requests at once) opens gently and narrows when the site refuses
or slows down. The *pace* (requests a second) exists only once the site has shown a rate limit,
and is set just below the rate that the site was seen to accept.
"""

from collections import deque
from typing import NamedTuple

from crawler.net.retry import MAX_PAUSE

_FIRST_PACE = 8.0  # a first burst may be too short to measure the limit by
_MIN_PACE = 0.1
_HEADROOM = 0.85
_CALM_ANSWERS = 150
_CALM_SECONDS = 30.0
_FUTILE_CUTS = 4


class Budget(NamedTuple):
    slots: int
    interval: float
    pause: float


class Throttle:
    """Learns a budget from the site's answers, never above the user's concurrency or rate."""

    def __init__(self, concurrency: int, interval: float) -> None:
        self._max_window = concurrency
        self._min_interval = interval
        self._window = float(min(2, concurrency))
        self._is_opening = True
        self._pause = 0.0
        self._latencies: list[float] = []
        self._usual_latency = float("inf")

        self._pace: float | None = None
        self._is_measured = False
        self._answer_times: deque[float] = deque(maxlen=2_000)
        self._recent_refusals: deque[bool] = deque(maxlen=5)
        self._narrowed_at = self._cut_at = float("-inf")
        self._answers_since_cut = 0
        self._quick_cuts = 0
        self._blind_pause = 1.0

    def budget(self) -> Budget:
        """The present limits. A pause is handed out once."""
        pause, self._pause = self._pause, 0.0
        interval = max(self._min_interval, 1 / self._pace if self._pace else 0.0)
        return Budget(int(self._window), interval, pause)

    def answered(self, now: float, seconds: float) -> None:
        """A request got a proper answer. Errors never count, however quick they are."""
        self._answer_times.append(now)
        self._recent_refusals.append(False)
        self._answers_since_cut += 1
        if self._window < self._max_window:
            step = 2 if self._is_opening else 1 / self._window
            self._window = min(self._max_window, self._window + step)
        self._latencies.append(seconds)
        if len(self._latencies) >= max(8, self._window):
            self._weigh_latency()
        if self._pace:
            self._quicken(self._pace, now)

    def timed_out(self, now: float, seconds: float) -> None:
        self._narrow(now, seconds)

    def refused(self, now: float, seconds: float, status: int, retry_after: float | None) -> None:
        """A first try got 429 or 503. A URL's further tries say more about it than the load."""
        self._recent_refusals.append(True)
        self._narrow(now, seconds)
        is_dense = sum(self._recent_refusals) >= 3
        # A 503 for longer than we wait is an outage, of the site or a section: no pause helps.
        if retry_after and (status == 429 or (is_dense and retry_after <= MAX_PAUSE)):
            self._pause = max(self._pause, min(retry_after, MAX_PAUSE))
        if now - seconds <= self._cut_at + 0.02:
            return  # it was under way before the last cut took effect
        if self._answers_since_cut >= _CALM_ANSWERS // 2:
            self._quick_cuts = 0
        if self._quick_cuts >= _FUTILE_CUTS and not is_dense:
            # Slowing down has not helped: these are random faults, not a limit.
            self._pace, self._answers_since_cut = None, 0
        elif is_dense or status == 429 or self._pace:
            if status == 429 and retry_after is None:
                self._blind_pause = 1.0 if self._answers_since_cut else 2 * self._blind_pause
                self._pause = max(self._pause, min(self._blind_pause, MAX_PAUSE / 4))
            self._cut(now, is_dense=is_dense)

    def _cut(self, now: float, *, is_dense: bool) -> None:
        answers, span = self._answers_since_cut, now - self._cut_at
        if self._pace is None:
            accepted = self._answers_in_last_second(now)
            self._is_measured = accepted >= _FIRST_PACE
            self._pace = max(_FIRST_PACE, _HEADROOM * accepted)
        elif answers:
            # From one refusal to the next, the site accepted what its limit allows. Our own
            # pauses and a slow start hide some of that, so one cut goes only so deep.
            lately = self._answers_in_last_second(now) if span > 3 else 0
            accepted = max(answers / span, lately, (0.4 if is_dense else 0.7) * self._pace)
            self._quick_cuts += not is_dense
            self._pace = max(_MIN_PACE, _HEADROOM * min(self._pace, accepted))
            self._is_measured = True
        self._cut_at, self._answers_since_cut = now, 0

    def _quicken(self, pace: float, now: float) -> None:
        is_calm = self._answers_since_cut > _CALM_ANSWERS or now - self._cut_at > _CALM_SECONDS
        if self._is_measured and not is_calm:
            self._pace = pace * 1.001
        elif pace > 4 * _FIRST_PACE and pace > 3 * self._answers_in_last_second(now):
            self._pace = None  # it no longer holds anything back
        else:
            self._pace = pace * (1.03 if self._is_measured else 1.06)

    def _answers_in_last_second(self, now: float) -> float:
        while self._answer_times and self._answer_times[0] < now - 1:
            self._answer_times.popleft()
        return len(self._answer_times)

    def _narrow(self, now: float, seconds: float) -> None:
        if now - seconds > self._narrowed_at:
            self._window = max(1.0, 0.7 * self._window)
            self._is_opening, self._narrowed_at = False, now

    def _weigh_latency(self) -> None:
        # The median, so that a few slow pages are not taken for a struggling server.
        latency = sorted(self._latencies)[len(self._latencies) // 2]
        self._latencies.clear()
        if latency > max(2.5 * self._usual_latency, self._usual_latency + 0.15):
            self._window, self._is_opening = max(1.0, 0.6 * self._window), False
            if self._window < 2:  # so the slowness is not our doing, and is the new normal
                self._usual_latency, self._is_opening = latency, True
        else:
            self._usual_latency = min(latency, 1.02 * self._usual_latency)
