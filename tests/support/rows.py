"""Stages rows and runs the pipeline in the test's own process."""

from urllib.parse import urlsplit
from uuid import uuid4

from django.utils import timezone

from catalog.models import Job
from catalog.storage.transactions import write_transaction
from imports.links import canonical
from imports.models import Batch, ImportedKrithi, ManifestLine, RowLyric, SongList, Worker
from imports.sources import ensure_sources, source_id
from imports.stages import intake
from imports.stages.pipeline import PIPELINE
from imports.work import counters, leases, queue


def make_worker():
    return Worker.objects.create(lane="test", cluster=uuid4(), machine="test", seen_at=timezone.now()).pk


def claim(**options):
    return list(queue.claim(**options))


def oldest_job():
    return Job.objects.filter(status="running").order_by("pk").first()


def stage_chunk():
    """Says whether there was one."""
    return intake.work(make_worker())


def run_pipeline(*lanes):
    """Does all the work that is due. "check" stands for the lanes that resolve and match."""
    lanes += ("resolve", "match") * ("check" in lanes)
    worker = make_worker()
    steps = {step.function: step for step in PIPELINE if not lanes or step.lane in lanes}.values()
    while sum(step.run(worker) for step in steps):
        pass
    leases.release(worker, crashed=False)


def song(title, raga="Kalyani", composer="Tyagaraja", *, url=None, lyrics=None, scraped=None, **listed):
    listed = {"title": title, "ragas": [raga] if raga else [], "composer": composer, **listed}
    url = f"https://songs.example/{uuid4().hex}" if url is None else url
    return {"url": url, "listed": listed, "scraped": scraped or {}, "lyrics": lyrics}


def make_batch(list_name="songs", **details):
    song_list, _ = SongList.objects.get_or_create(name=list_name)
    return Batch.objects.create(name=f"{list_name}.csv", song_list=song_list, **details)


def stage(*songs, at="resolve", run=True, list_name="songs"):
    """Puts `song(...)`s into a new batch as if their pages had been read, and returns their rows."""
    with write_transaction():
        batch = make_batch(list_name, digest=uuid4().hex, fetch=at == "scrape")
        rows = []
        for number, details in enumerate(songs, 2):
            host = urlsplit(details["url"]).netloc.removeprefix("www.")
            ensure_sources({host: details["url"]} if host else {})
            page_key = canonical(details["url"]).id if host else None
            row = ImportedKrithi.objects.create(
                id=page_key if host and not ImportedKrithi.objects.filter(pk=page_key).exists() else uuid4(),
                song_list=batch.song_list,
                key=page_key if host and not batch.song_list.listings.filter(key=page_key).exists() else uuid4(),
                page_key=page_key,
                url=details["url"],
                source_id=source_id(host) if host else None,
                batch=batch,
                title=details["listed"]["title"],
                listed=details["listed"],
                scraped=details["scraped"],
                page="read" if details["lyrics"] else "unfetched" if host else "no_link",
                awaiting=at,
            )
            if details["lyrics"]:
                RowLyric.objects.create(id=row.pk, scraped=details["lyrics"])
            ManifestLine.objects.create(batch=batch, number=number, cells=[row.title], outcome="staged", row=row)
            rows.append(row)
        Batch.objects.filter(pk=batch.pk).update(lines_read=len(rows), ledger={"staged": len(rows)})
        queue.enqueue_new(batch=batch, stage=at, sources={row.pk: row.source_id for row in rows})
        batch.refresh_from_db()
        counters.advance(batch, intake_done=True)
    if run:
        run_pipeline("check")
    return [ImportedKrithi.objects.get(pk=row.pk) for row in rows]
