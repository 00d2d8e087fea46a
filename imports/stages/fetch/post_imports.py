"""Imports all of a blog's posts: lists them from its feed, and hands that list to intake as a manifest."""

import csv
import io
from uuid import UUID

from catalog.errors import Refusal
from catalog.storage import bulk
from catalog.storage.transactions import write_transaction
from catalog.text import printable
from imports.fetching.errands import Errand
from imports.fetching.failures import Failure
from imports.fetching.feed import FeedPage, read_feed
from imports.fetching.pages import read_post
from imports.fetching.web import Web
from imports.models import Batch, ImportedKrithi, PostImport, StoredPage
from imports.parsing import Post
from imports.parsing.blogger import fill_from_title
from imports.work import counters, leases, queue

MOST_POSTS = 25_000
LONGEST_TITLE = 300
SKIPS_LISTED = 200


def list_posts(id: int, *, worker: UUID, web: Web) -> Errand[None]:
    if not (job := _hold(id, worker)):
        return
    try:
        while job.feed_start:
            feed = yield from _read_patiently(web, job)
            if not _note(job, feed):
                return
        _stage(job)
    except (Failure, Refusal) as reason:
        _end(job, PostImport.Status.FAILED, f"The posts could not be imported. {reason}")


def _hold(id: int, worker: UUID) -> PostImport | None:
    job = leases.take(PostImport.objects.filter(pk=id), worker)
    if job and job.is_hopeless:
        _end(job, PostImport.Status.FAILED, f"The feed could not be read. {job.error}")
        return None
    return job


def _read_patiently(web: Web, job: PostImport) -> Errand[FeedPage]:
    """There are no pages to fall back on here."""
    if job.feed_start > MOST_POSTS:
        raise Refusal(f"The site has more than {MOST_POSTS:,} of them.")
    for _ in range(queue.ATTEMPTS - 1):
        try:
            return (yield from read_feed(web, job.source.base_url, job.feed_start))
        except Failure as failure:
            if failure.status != "retryable":
                raise
    return (yield from read_feed(web, job.source.base_url, job.feed_start))


def _note(job: PostImport, feed: FeedPage) -> bool:
    """Keeps the new krithis' pages for the scrape stage. False if the job is no longer this worker's."""
    staged = ImportedKrithi.objects.filter(pk__in=[entry.link.id for entry in feed.entries])
    known, pages = set(staged.values_list("pk", flat=True)), []
    for entry in feed.entries:
        if entry.link.id in known:
            continue
        if entry.body is None:  # only its page can tell whether it is a krithi
            post = fill_from_title(Post(), entry.title, composer="")
        elif isinstance(found := read_post(page := entry.as_page()), Post):
            post = found
            pages.append(page)
        else:
            job.skipped.append(entry.link.url)
            continue
        title = printable((post.title or entry.title.strip() or entry.link.url)[:LONGEST_TITLE])
        job.posts[entry.link.url] = title.encode(errors="replace").decode()
    with write_transaction() as turn:
        if not PostImport.objects.filter(pk=job.pk, worker=job.worker).exists():
            return False
        job.feed_start, job.known, job.crashes = feed.next_start, job.known + len(known), 0
        job.save(update_fields=["feed_start", "known", "crashes", "posts", "skipped"])
        for page in pages:
            page.fetched_at, page.unread = turn.now, True
        _keep(pages, unless=set(staged.values_list("pk", flat=True)))
    return True


def _keep(pages: list[StoredPage], *, unless: set[UUID]) -> None:
    bulk.insert([page for page in pages if page.pk not in unless], replacing=["id"])


def _stage(job: PostImport) -> None:
    from imports.stages import intake  # it is slow to load, and most workers never need it

    result = f"New posts: {len(job.posts)}. Already imported: {job.known}. Without a krithi: {len(job.skipped)}."
    manifest = io.StringIO()
    with write_transaction():
        if job.posts:
            lines = [(title, url) for url, title in sorted(job.posts.items())]
            csv.writer(manifest).writerows([("Krithi", "Hyperlink"), *lines])
            job.batch = intake.accept(name=str(job), content=manifest.getvalue().encode(), user=job.user)
            _log(job.batch, result, job.skipped)
        _end(job, PostImport.Status.FINISHED, result)


def _log(batch: Batch, result: str, skipped: list[str]) -> None:
    left_out = f" Left out: {' '.join(skipped[:SKIPS_LISTED])}" if skipped else ""
    counters.log_event(batch, result + left_out)


def _end(job: PostImport, status: str, result: str) -> None:
    with write_transaction():
        PostImport.objects.filter(pk=job.pk).update(
            status=status, result=result, batch=job.batch, posts={}, worker=None
        )
