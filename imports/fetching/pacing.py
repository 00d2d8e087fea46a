"""Spaces requests evenly: to each host, and in all. One worker fetches at a time, so this happens in its memory."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from django.conf import settings

from imports.fetching.failures import Final, Stopped

OVERALL = ""
CATCH_UP_SECONDS = 0.15  # a request sent later than this delays those after it
HANDOVER_SECONDS = 1.0  # a shorter wait is not stored, so a new worker begins by sitting it out
OPEN_SECONDS = 10  # well inside a worker's lease, so one that was frozen and replaced sends nothing more
ABANDONED_SECONDS = 60
LOOK_SECONDS = 0.2
LONG_WAIT = 20  # in the host's own intervals
MOST_WAIT_SECONDS = 900
WAITED_TOO_LONG = "The site keeps asking us to wait. Try again later."


class Paused(Exception):
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


@dataclass
class Host:
    """Times are on the monotonic clock."""

    next_at: float = 0.0
    paused_until: float = 0.0
    waited: float = 0.0  # seconds of pause since it last served anything


@dataclass(eq=False)
class Waiter:
    host: str
    since: float


class Pacer:
    def __init__(self, hosts: Mapping[str, Host]) -> None:
        self.hosts: dict[str, Host] = defaultdict(Host, hosts)
        self.rates: Mapping[str, int] = {}  # of the hosts that have their own
        self.queue_lengths: Mapping[str, int] = {}
        self._began = self._open_until = time.monotonic()
        self._waiters: list[Waiter] = []
        self._changed = threading.Condition()

    def interval(self, host: str) -> float:
        usual = settings.GRANTHA_GLOBAL_RATE if host == OVERALL else settings.GRANTHA_HOST_RATE
        return 60 / self.rates.get(host, usual)

    @contextmanager
    def sending(self) -> Iterator[None]:
        """Nothing is sent outside this block, which the worker enters each time it finds that it is still in charge."""
        with self._changed:
            self._open_until = time.monotonic() + OPEN_SECONDS
            self._changed.notify_all()
        try:
            yield
        finally:
            self._open_until = time.monotonic()

    def wait(self, host: str, stop: threading.Event, *, through_pause: bool = True) -> None:
        """Blocks until a request may be sent to `host`."""
        with self._changed:
            self._waiters.append(waiter := Waiter(host, time.monotonic()))
            try:
                while True:
                    now = time.monotonic()
                    pause = self.hosts[host].paused_until - now
                    if stop.is_set() or now > self._open_until + ABANDONED_SECONDS:
                        raise Stopped
                    if pause > MOST_WAIT_SECONDS:
                        raise Final(WAITED_TOO_LONG, whole_site=True)
                    if pause > 0 and not through_pause:
                        raise Paused(pause)
                    slot, first = self._next(now)
                    if first is waiter and slot <= now < self._open_until:
                        for name in (host, OVERALL):
                            self.hosts[name].next_at = slot + self.interval(name)
                        return
                    if first is not waiter and slot <= now < self._open_until:
                        self._changed.notify_all()
                    self._changed.wait(min(slot - now, LOOK_SECONDS) if slot > now else LOOK_SECONDS)
            finally:
                self._waiters.remove(waiter)
                self._changed.notify_all()

    def hold(self, host: str, seconds: float) -> None:
        with self._changed:
            self.hosts[host].paused_until = max(self.hosts[host].paused_until, time.monotonic() + seconds)

    def pause(self, host: str, seconds: float) -> None:
        """Holds a host that refused, longer each time that it refuses again. Raises past the bound."""
        with self._changed:
            state, now = self.hosts[host], time.monotonic()
            if state.paused_until <= now:  # else this refusal was already on its way when the pause began
                if now - state.paused_until > MOST_WAIT_SECONDS:
                    state.waited = 0
                seconds = max(seconds, min(state.waited, MOST_WAIT_SECONDS - state.waited))
                state.waited += seconds
            self.hold(host, seconds)
            if max(state.waited, seconds) > MOST_WAIT_SECONDS:
                state.waited = 0
                raise Final(WAITED_TOO_LONG, whole_site=True)

    def note_served(self, host: str) -> None:
        with self._changed:
            self.hosts[host].waited = 0

    def _next(self, now: float) -> tuple[float, Waiter]:
        """The earliest moment for any request, and whose it is."""
        firsts = {waiter.host: waiter for waiter in reversed(self._waiters)}.values()
        overall = max(self._free_at(OVERALL), now - CATCH_UP_SECONDS)
        slots = {waiter: max(self._free_at(waiter.host), waiter.since, overall) for waiter in firsts}
        slot = min(slots.values())
        return slot, max((waiter for waiter in firsts if slots[waiter] < slot + 1e-6), key=lambda w: self._rank(w, now))

    def _free_at(self, host: str) -> float:
        state = self.hosts[host]
        return max(state.next_at, state.paused_until, self._began + min(self.interval(host), HANDOVER_SECONDS))

    def _rank(self, waiter: Waiter, now: float) -> tuple[bool, bool, int]:
        """The longest queue decides when everything ends, so it goes first; but no short one is left to starve."""
        length = self.queue_lengths.get(waiter.host, 0)
        overdue = now - self.hosts[waiter.host].next_at > LONG_WAIT * self.interval(waiter.host)
        return length == max(self.queue_lengths.values(), default=0), overdue, length
