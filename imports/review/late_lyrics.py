"""Gives krithis the lyrics of pages that were read after their rows were decided."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any
from uuid import UUID

from catalog.history.journal import Journal
from catalog.merging.sides import Side, krithi_sides
from catalog.merging.songs import COLUMNS, Writes
from catalog.reading import in_script_order
from imports.models import ImportedKrithi
from imports.naming.cache import current_resolver
from imports.naming.reading import RowReading
from imports.review.approving import lyrics_of
from imports.review.merging import readings_of

ABOUT_THE_LYRIC = ("has_lyric", "pallavi", "warnings", "quality", "quality_parts")
OFTEN_ONLY_ON_THE_PAGE = ("tala", "language", "form")


def fill_missing_lyrics(row_ids: Collection[UUID], *, journal: Journal) -> Counter[str]:
    """For pages just read for the first time. It replaces nothing: beside a lyric, the new one is another reading."""
    found = ImportedKrithi.objects.filter(pk__in=row_ids).select_related("source").order_by("url")
    rows = [row for row in found if row.krithi_id]
    if not rows:
        return Counter()
    stored, krithis = lyrics_of(rows), krithi_sides({row.krithi_id for row in rows if row.krithi_id})
    resolver, filled = current_resolver(), 0
    waiting = [(row, krithis[row.krithi_id]) for row in rows if row.krithi_id and stored[row.pk].scraped]
    while waiting:
        turn = {krithi.song.pk: (row, krithi) for row, krithi in reversed(waiting)}
        completing, adding = Writes(), Writes()
        for row, krithi in turn.values():
            # A krithi's own first lyric is part of its approval, and goes if that is undone.
            writes = completing if krithi.song.pk == row.pk and not krithi.readings else adding
            lyric = stored[row.pk]
            filled += bool(writes.add_readings(krithi, readings_of(row, in_script_order(lyric.scraped))))
            for page in (page for page in krithi.pages if page.pk == row.pk):
                writes.update(page, {"meaning": lyric.meaning, "variants": lyric.variants})
            values = RowReading(row, lyric.lyrics, row.source, resolver).values
            filling = _fill_blanks(row, krithi, values, writes)
            writes.update(row, {name: values[name] for name in (*ABOUT_THE_LYRIC, *filling)})
        journal.count_towards({id: row.pk for id, (row, _) in turn.items()})
        with journal.irreversible():
            completing.apply(journal)
        adding.apply(journal)
        journal.flush()
        waiting = [(row, krithi) for row, krithi in waiting if turn[krithi.song.pk][0] is not row]
    return +Counter({"given a lyric": filled})


def _fill_blanks(row: ImportedKrithi, krithi: Side, values: Mapping[str, Any], writes: Writes) -> list[str]:
    """What the page adds, where nobody has said otherwise. Returns the columns that the row takes too."""
    blank = [
        column
        for name in OFTEN_ONLY_ON_THE_PAGE
        if name not in krithi.curated and not any(getattr(krithi.song, column) for column in COLUMNS[name])
        for column in COLUMNS[name]
    ]
    writes.update(krithi.song, {column: values[column] for column in blank})
    if krithi.ragas or row.raga_ids or "ragas" in krithi.curated:
        return blank
    writes.replace_ragas(krithi, [UUID(raga) for raga in values["raga_ids"]])
    return [*blank, "raga_id", "raga_ids"]
