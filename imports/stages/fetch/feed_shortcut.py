"""The short cut through a blog's feed. It stores the wanted posts as pages, and leaves the rest to be fetched."""

from collections.abc import Collection
from functools import partial
from uuid import UUID

from imports.fetching.failures import Failure
from imports.fetching.feed import FeedPage, is_blogger, read_feed
from imports.fetching.pages import read_post, store_pages
from imports.models import StoredPage, Visit
from imports.parsing import Post
from imports.stages.fetch.pools import SitePool
from imports.stages.fetch.survey import request_tasks
from imports.stages.fetch.visits import Key, load_visits, save_visits
from imports.work import queue

MANY_PAGES = 12


def read_on(pool: SitePool, to_fetch: dict[int, int]) -> bool:
    """Starts on the feed's next page, if one is due. Says whether the site's pages must wait for the feed."""
    if pool.feed_batch or not is_blogger(pool.source.host):
        return bool(pool.feed_batch)
    visits = load_visits([(batch, pool.source.pk) for batch in to_fetch])
    for (batch, source), visit in visits.items():
        is_due = visit.feed_start > 1 or (visit.feed_start and to_fetch[batch] >= MANY_PAGES)
        if is_due and visit.feed_tries < queue.ATTEMPTS and pool.feed_is_whole is not False:
            links = request_tasks().filter(source=source).values_list("row__page_key", "row__url")
            if wanted := {key: url for key, url in links if key}:
                _start(pool, visit, wanted)
                return True
    return False


def trusts(pool: SitePool, feed: FeedPage) -> bool:
    """A feed's bodies are taken only once some have read just as their own pages do."""
    if pool.feed_is_whole is None:
        pool.feed_is_whole = feed.is_whole()
    return bool(pool.feed_is_whole)


def _start(pool: SitePool, visit: Visit, wanted: dict[UUID, str]) -> None:
    visit.feed_tries += 1  # counted beforehand, in case the feed stops the worker
    save_visits([visit])
    sample = () if pool.feed_is_whole else wanted
    call = partial(read_feed, pool.web, next(iter(wanted.values())), visit.feed_start, sample=sample.__contains__)
    pool.feed_batch = visit.batch_id
    pool.start("feed", call, partial(_take, pool, (visit.batch_id, visit.source_id), wanted.keys()))


def _take(pool: SitePool, key: Key, wanted: Collection[UUID], answer: FeedPage | Failure) -> None:
    pool.feed_batch = None
    feed = FeedPage([], 0, 0) if isinstance(answer, Failure) else answer
    entries = feed.bodies if trusts(pool, feed) else {}
    pages = {id: entry.as_page() for id, entry in entries.items() if id in wanted} | feed.samples
    stored = StoredPage.objects.in_bulk(pages)
    # A stored page gives way only to the post's own page, so a feed can never cut a lyric that was whole.
    unchanged = [id for id, page in stored.items() if id not in feed.samples and _reads_alike(page, pages[id])]
    own = [page for id, page in feed.samples.items() if id in stored and isinstance(read_post(page), Post)]
    store_pages([page for id, page in pages.items() if id not in stored] + own, unread=True)
    StoredPage.objects.filter(pk__in=unchanged).update(unread=True)
    is_worthwhile = feed.bodies and len(wanted) - len(pages) > feed.pages_left
    visits = load_visits([key]).values()
    for visit in visits:
        visit.feed_start, visit.feed_tries = feed.next_start if is_worthwhile else 0, 0
    save_visits(visits)


def _reads_alike(stored: StoredPage, page: StoredPage) -> bool:
    return bytes(stored.content) == page.content or (
        isinstance(post := read_post(page), Post) and post == read_post(stored)
    )
