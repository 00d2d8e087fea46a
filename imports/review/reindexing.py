"""Writes again the search entries that an earlier release made."""

from django.db.models import Q

from catalog import search
from catalog.models import Krithi, SearchEntry
from catalog.storage import bulk
from catalog.storage.transactions import write_transaction
from imports.models import ImportedKrithi, RowLyric
from imports.naming.resolving import searchable


def reindex_outdated() -> None:
    """A chunk at a time, so that an interrupted upgrade carries on where it stopped."""
    outdated = SearchEntry.objects.filter(~Q(version=SearchEntry.VERSION))
    for ids in bulk.chunks(list(outdated.values_list("song", flat=True))):
        with write_transaction():
            rows = ImportedKrithi.objects.filter(pk__in=ids).exclude(pk__in=Krithi.objects.filter(pk__in=ids))
            lyrics = {lyric.pk: lyric.lyrics for lyric in RowLyric.objects.filter(pk__in=rows.values("pk"))}
            search.index_songs({row.pk: searchable(row, lyrics.get(row.pk, {})) for row in rows})
            search.index_krithis(ids=ids)
