import time
from argparse import ArgumentParser
from typing import Any

from django.db.models import Q

from catalog import commands
from catalog.errors import Refusal
from catalog.storage.transactions import write_transaction
from imports.fetching import services
from imports.links import canonical
from imports.manifest import summary
from imports.models import Batch, PostImport, Source
from imports.sources import ensure_sources
from imports.stages.pipeline import workers
from imports.work.waiting import progress_bar, wait_for


class Command(commands.Command):
    help = "Imports all the posts of a Blogger site from its feed, with no manifest. Run again, it adds the new ones."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", metavar="SOURCE", help="a source's name, or a blog's host or address")

    def handle(self, *, source: str, **options: Any) -> None:
        blog = _find_or_add(source)
        with workers(standby=True) as supervisor:
            job = _listed(services.import_posts(source=blog, user=None))
            if job.status == PostImport.Status.FAILED:
                raise Refusal(job.result)
            self.say(job.result)
            # An interrupted run leaves a batch whose posts now count as imported.
            batches = Batch.objects.filter(pk__in=blog.post_imports.values("batch"))
            ids = list(batches.filter(Q(status=Batch.Status.RUNNING) | Q(pk=job.batch_id)).values_list("pk", flat=True))
            wait_for(ids, supervisor)
        for batch in batches.filter(pk__in=ids).order_by("pk"):
            self.say("\n  ".join([f"Batch {batch.pk}: {batch}", *summary.describe_batch(batch, {})]))


def _find_or_add(text: str) -> Source:
    if source := Source.objects.filter(name__iexact=text).first():
        return source
    host = canonical(text if "://" in text else f"https://{text}").host
    if "." not in host:
        raise Refusal(f"There is no source “{text}”. Give the blog’s host, such as guru-guha.blogspot.com.")
    with write_transaction():
        ensure_sources([host])
    return Source.objects.get(host=host)


def _listed(job: PostImport) -> PostImport:
    with progress_bar(desc="Reading the feed") as bar:
        while job.status == PostImport.Status.RUNNING:
            time.sleep(0.25)
            job.refresh_from_db(fields=["status", "result", "batch", "feed_start"])
            bar.update(max(job.feed_start - 1 - bar.n, 0))
    return job
