"""Makes the index and the candidates again when a release has changed the rules."""

from collections.abc import Iterator
from contextlib import contextmanager

from catalog.matching.profiles import VERSION
from catalog.storage import bulk
from imports.duplicates.detection import plan
from imports.models import BlockingKey, Candidate, ImportedKrithi, IndexedSong

AT_A_TIME = 2000


@contextmanager
def rebuilding_outdated() -> Iterator[None]:
    """Drops an index of another version on entry, and builds it on exit. Use it inside one write transaction."""
    sample = IndexedSong.objects.values_list("profile", flat=True).first()
    songs = []
    if sample and sample[0] != VERSION:
        songs = list(IndexedSong.objects.values_list("song", flat=True))
        for model in (Candidate, BlockingKey, IndexedSong):
            model.objects.all().delete()
        ImportedKrithi.objects.exclude(duplicate="").update(duplicate="")
    yield
    for ids in bulk.chunks(songs, AT_A_TIME):
        plan(ids).write()
