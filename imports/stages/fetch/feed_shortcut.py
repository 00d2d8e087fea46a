"""The short cut through a blog's feed. Whatever it does not supply is left for the pages."""

from collections.abc import Callable, Iterable
from uuid import UUID

from catalog.storage import bulk
from catalog.storage.transactions import write_transaction
from imports.fetching.errands import Errand
from imports.fetching.failures import Failure
from imports.fetching.feed import FeedPage, is_blogger, read_feed
from imports.fetching.pages import read_post
from imports.fetching.web import Web
from imports.models import Stage, Task, Worker
from imports.parsing import Post
from imports.stages.fetch.results import Result
from imports.stages.fetch.survey import UNREAD, Site, due_tasks
from imports.stages.fetch.visits import Key, load_visits, save_visits
from imports.work import queue

MANY_PAGES = 12
AT_ONCE = 30  # after a crash, these are fetched one by one


def unfinished_feeds(sites: Iterable[Site]) -> list[Key]:
    """No page of these sites is fetched until their feed has been tried."""
    keys = [
        (batch, site.source)
        for site in sites
        for batch, count in site.to_fetch.items()
        if count >= MANY_PAGES and is_blogger(site.host)
    ]
    return [key for key, visit in load_visits(keys).items() if visit.feed_start]


def is_free(reader: UUID | None, worker: UUID) -> bool:
    return reader in (None, worker) or not Worker.objects.filter(pk=reader).exists()


def take_from_feed(
    key: Key, *, worker: UUID, web: Web, save: Callable[[dict[Task, Result | None]], None]
) -> Errand[None]:
    start = _hold(key, worker)
    while start:
        wanted = due_tasks().filter(~UNREAD, source=key[1])
        if not (url := wanted.values_list("row__url", flat=True).first()):
            break
        try:
            feed = yield from read_feed(web, url, start)
        except Failure:
            feed = FeedPage([], 0, 0)
        whole = {entry.link.id: entry for entry in feed.entries if entry.body is not None}
        for ids in bulk.chunks(wanted.filter(row__in=whole).values_list("row", flat=True), AT_ONCE):
            results: dict[Task, Result | None] = {}
            for task in queue.claim(worker=worker, stage=Stage.SCRAPE, most=AT_ONCE, row__in=ids):
                post = read_post(page := whole[task.row_id].as_page())
                results[task] = Result(post, page) if isinstance(post, Post) else None
            save(results)
        worthwhile = whole and wanted.count() > feed.pages_left
        start = _hold(key, worker, feed.next_start if worthwhile else 0)


def _hold(key: Key, worker: UUID, start: int | None = None) -> int:
    """Makes `worker` the feed's only reader, and notes its place. Returns that place, or 0 if it may not read on."""
    with write_transaction():
        visit = load_visits([key]).get(key)
        if not visit or not is_free(visit.feed_reader, worker):
            return 0
        visit.feed_reader, visit.feed_start = worker, visit.feed_start if start is None else start
        save_visits([visit])
        return visit.feed_start
