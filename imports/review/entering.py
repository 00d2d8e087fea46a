"""Writes new krithis from listings."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from catalog.choosing.writes import choice_records
from catalog.fields import SONG_COLUMNS
from catalog.history.journal import Journal
from catalog.lexicon import current_lexicon
from catalog.models import Krithi, KrithiRaga, Lyric, Provenance
from catalog.storage import bulk
from catalog.witnesses.deriving import Comparison
from imports.models import ImportedKrithi
from imports.review.deciding import record_decisions
from imports.review.witnesses import listings


def enter(rows: Sequence[ImportedKrithi], journal: Journal) -> None:
    """A krithi's parts go when it does, so the history needs no copy of those."""
    if not rows:
        return
    found, lexicon = listings([row.pk for row in rows]), current_lexicon()
    krithis, choices, disagreements = [], [], []
    ragas, readings, pages = list[Any](), list[Any](), list[dict[str, Any]]()
    for id, listing in found.items():
        row, chosen, citation = listing.row, listing.choices, listing.citation()
        krithis.append(Krithi(id=id, **{column: getattr(row, column) for column in SONG_COLUMNS}))
        own = listing.readings()
        readings += [(_part_id(id, number), id, *reading) for number, reading in enumerate(own)]
        ragas += [(_part_id(id, place), id, UUID(raga), place) for place, raga in enumerate(row.raga_ids)]
        choices += choice_records(id, chosen)
        if listing.lyric.edited:
            listing.check_page(listing.side())
        comparison = Comparison(id, listing.values, chosen, listing.witnesses, lexicon)
        pages.append({"id": id, "krithi": id, **citation, **comparison.about(id)})
        disagreements += comparison.disagreements()
    journal.create(krithis)
    bulk.insert_values(KrithiRaga, ["id", "krithi", "raga", "position"], ragas)
    bulk.insert_values(Lyric, ["id", "krithi", "script", "reading", "sections", "url"], readings)
    bulk.insert_values(Provenance, list(pages[0]), [tuple(page.values()) for page in pages])
    bulk.insert(choices)
    bulk.insert(disagreements)
    record_decisions(journal, ImportedKrithi.Status.APPROVED, {row: row.pk for row in rows})


def _part_id(krithi: UUID, number: int) -> UUID:
    """Next to the krithi's own id, so that its parts are neighbours in their tables."""
    return UUID(int=krithi.int ^ (number + 1))
