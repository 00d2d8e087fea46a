"""The lane that fetches pages, for all running batches at once.

Threads only send requests. Everything else happens here, in rounds: save what is finished, claim more, reserve time.
"""

import math
import time
from collections.abc import Hashable
from uuid import UUID

from imports.fetching import pacing
from imports.fetching.addresses import host_of
from imports.fetching.dispatch import Dispatcher
from imports.fetching.errands import Errands
from imports.fetching.web import Web
from imports.models import Stage, Task
from imports.stages.fetch import feed_shortcut, post_imports
from imports.stages.fetch.backfill import end_backfill
from imports.stages.fetch.held_tasks import HeldTasks
from imports.stages.fetch.survey import UNREAD, Orders, Site, Survey, due_tasks, read_orders, take_survey
from imports.work import queue

MOST_SITES = 32  # fetched from at once
MAIN_SITES = 4  # the longest queues; the others get only a few tasks each
MOST_FROM_A_SITE, FEW_FROM_A_SITE = 50, 2
CLAIM_BELOW = 0.75  # of those numbers; a claim for a task or two is not worth its statements
UNREAD_AT_ONCE = 50
SHORT_PAUSE_SECONDS = 10  # through a longer one, a site's tasks are handed back
REST_SECONDS = 0.75
FIRST_ROUND_SECONDS = 0.5
WATCH_SECONDS = 2.0  # how soon a pause, a cancellation or a new batch is noticed

_lanes: dict[UUID, "Lane"] = {}


def work(worker: UUID) -> bool:
    """Does one round, and says whether there was anything to do."""
    if worker not in _lanes:
        _close_lanes()
        _lanes[worker] = Lane(worker)
    try:
        return _lanes[worker].work()
    except BaseException:
        _close_lanes()
        raise


def _close_lanes() -> None:
    while _lanes:
        _lanes.popitem()[1].dispatcher.close()


class Lane:
    def __init__(self, worker: UUID) -> None:
        self.dispatcher = Dispatcher()
        self._worker = worker
        self._pacer = pacing.Pacer(worker, self.dispatcher)
        self._errands = Errands(self.dispatcher)
        self._web = Web(self.dispatcher, self._pacer)
        self._held = HeldTasks(worker, self._errands, self._web)
        self._survey = Survey([], 0, 0)
        self._orders, self._orders_read_at = Orders(set(), set()), 0.0
        self._has_more: set[UUID] = set()  # main sites with tasks beyond those claimed
        self._round_seconds = 0.0
        self._busy_since = time.monotonic()

    def work(self) -> bool:
        with self.dispatcher.sending():
            was_busy = self._is_busy()
            orders = self._orders
            self._follow_orders(at_once=not was_busy)
            self._run_errands(orders)
            self._held.save()
            self._take_on_more(afresh=not was_busy or self._orders != orders)
        if was_busy or self._is_busy():
            return True
        self._busy_since = time.monotonic()
        end_backfill()
        if self._survey.sites:  # paused, or in another worker's hands
            time.sleep(REST_SECONDS)
        return False

    def _is_busy(self) -> bool:
        return bool(self._errands.owners or self._held.finished or self._held.stops)

    def _feeds(self) -> list[Hashable]:
        """A batch's feed is known by its source's id, and an import of all posts by its own."""
        return [owner for owner in self._errands.owners if not isinstance(owner, Task)]

    def _follow_orders(self, *, at_once: bool = False) -> None:
        if at_once or time.monotonic() > self._orders_read_at + WATCH_SECONDS:
            self._orders, self._orders_read_at = read_orders(), time.monotonic()
            self._held.hand_back(lambda task, _: task.batch_id not in self._orders.batches)

    def _run_errands(self, orders: Orders) -> None:
        """Until the round is over, or sooner if the orders change or waiting would leave something idle."""
        if self._held.finished or self._held.stops:
            return self._pacer.keep_up()
        now = time.monotonic()
        # Rounds begin short and double, so that progress shows at once.
        ends = now + min(self._round_seconds, FIRST_ROUND_SECONDS + now - self._busy_since)
        feeds = self._feeds()
        while self._errands.owners and self._orders == orders and (left := ends - time.monotonic()) > 0:
            self._pacer.keep_up()
            self._errands.take_answer(within=min(left, pacing.RECHECK_SECONDS / 2))
            self._follow_orders()
            ran_dry = self._has_more - self._held.per_source().keys()
            if ran_dry or self._held.stops or self._feeds() != feeds:
                break
        return None

    def _take_on_more(self, *, afresh: bool) -> None:
        self._has_more = set()
        if self._held.stops:
            self._apply_stop()
        if afresh or time.monotonic() > self._survey.good_until:
            self._survey = take_survey()
        paused = pacing.paused_hosts()
        resting = {host for host, seconds in paused.items() if seconds > SHORT_PAUSE_SECONDS}
        self._held.hand_back(lambda _, url: host_of(url) in resting)
        wanted = {site.source for site in self._survey.sites} | self._orders.post_imports
        for feed in set(self._feeds()) - wanted:
            self._errands.drop(feed)
        stopping = {stop.source for stop in self._held.stops}
        sites = [site for site in self._survey.sites if site.host not in resting and site.source not in stopping]
        held = self._held.per_source()
        self.dispatcher.queue_lengths = {site.host: site.length + held[site.source] for site in sites[:MOST_SITES]}
        self._round_seconds = pacing.round_seconds(site.requests_a_minute for site in sites[:MOST_SITES])
        self._start_post_imports()
        self._start_pages(self._start_feeds(sites[:MOST_SITES]))
        if self._errands.owners:
            self._pacer.reserve()
        elif not self._is_busy():
            self._pacer.release()

    def _apply_stop(self) -> None:
        stop = self._held.stops[0]
        self._held.hand_back(stop.covers)
        self._held.save()
        if not stop.apply():
            self._held.stops.remove(stop)
            self._web.forgive(stop.url_start.removesuffix("/"))

    def _start_post_imports(self) -> None:
        for id in self._orders.post_imports.difference(self._errands.owners):
            self._errands.start(id, post_imports.list_posts(id, worker=self._worker, web=self._web))

    def _start_feeds(self, sites: list[Site]) -> list[Site]:
        """Returns the sites whose pages need not wait for a feed."""
        feeds = {source: (batch, source) for batch, source in feed_shortcut.unfinished_feeds(sites)}
        for source, key in feeds.items():
            if source not in self._errands.owners:
                errand = feed_shortcut.take_from_feed(key, worker=self._worker, web=self._web, save=self._held.save)
                self._errands.start(source, errand)
        return [site for site in sites if site.source not in feeds and site.source not in self._errands.owners]

    def _start_pages(self, sites: list[Site]) -> None:
        due = due_tasks().values_list("pk", flat=True)
        ids = list(due.filter(UNREAD)[:UNREAD_AT_ONCE]) if self._survey.unread else []
        held = self._held.per_source()
        for rank, site in enumerate(sites):
            two_rounds = math.ceil(2 * self._round_seconds / pacing.interval(site.requests_a_minute))
            most = min(two_rounds, MOST_FROM_A_SITE if rank < MAIN_SITES else FEW_FROM_A_SITE)
            room = most - held[site.source] if held[site.source] < most * CLAIM_BELOW else 0
            found = list(due.filter(~UNREAD, source=site.source)[:room]) if room and site.length else []
            if rank < MAIN_SITES and len(found) >= room:
                self._has_more.add(site.source)
            ids += found
        self._claim(ids)

    def _claim(self, ids: list[int]) -> None:
        if ids:
            self._held.begin(queue.claim(worker=self._worker, stage=Stage.SCRAPE, most=len(ids), pk__in=ids))
