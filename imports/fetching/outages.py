"""Tells a site that is down from a few broken pages.

RFC 9309 forbids everything while robots.txt cannot be had, so that is also what "down" means.
"""

import threading
from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from imports.fetching.failures import Failure, Final

T = TypeVar("T")
PROBE_PAUSES = (1.0, 4.0)  # between the tries that decide whether a site is down
FAILURES_BEFORE_PROBE = 5
FAILURES_WHEN_DOWN = 30


def probe(ask: Callable[[], T], pause: Callable[[float], object]) -> T:
    """Whatever keeps robots.txt from us holds for the whole site."""
    pauses = list(PROBE_PAUSES)
    while True:
        try:
            return ask()
        except Failure as failure:
            if failure.status != "retryable":
                failure.whole_site = True
                raise
            if not pauses:
                raise _down(failure) from failure
            pause(pauses.pop(0))


class FailureCounts:
    """Each origin's failures in a row."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._lock = threading.Lock()

    def add(self, origin: str, failure: Failure) -> bool:
        """Says whether it is time for a probe. Raises once there are too many for one to matter."""
        with self._lock:
            self._counts[origin] += 1
            if self._counts[origin] >= FAILURES_WHEN_DOWN:
                raise _down(failure) from failure
            return self._counts[origin] % FAILURES_BEFORE_PROBE == 0

    def reset(self, origin: str) -> None:
        with self._lock:
            del self._counts[origin]


def _down(cause: Failure) -> Failure:
    return Final(f"The site seems to be down. {cause}", whole_site=True)
