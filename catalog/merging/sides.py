"""The two sides of a merge of songs, in one shape whether each is a krithi or not yet one."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from uuid import UUID

from catalog.fields import SONG_COLUMNS
from catalog.history.obstacles import standing
from catalog.history.versions import fingerprint
from catalog.models import Krithi, KrithiRaga, Lyric, Provenance, Song
from catalog.signals import weighing_sides

CURATORS_VERBS = ("edit", "merge")
PARTS = {"catalog.krithiraga": "ragas", "catalog.lyric": "lyric"}


@dataclass
class Side:
    song: Song
    ragas: list[KrithiRaga] = field(default_factory=list)
    readings: list[Lyric] = field(default_factory=list)
    pages: list[Provenance] = field(default_factory=list)
    authority: int = 0
    curated: set[str] = field(default_factory=set)
    """The fields that a curator set, which outrank any source."""

    @property
    def raga_ids(self) -> list[UUID]:
        return [link.raga_id for link in self.ragas]

    @property
    def shown(self) -> dict[str, Lyric]:
        return {reading.script: reading for reading in self.readings if reading.reading == 0}

    @property
    def version(self) -> str:
        values = [getattr(self.song, name) for name in SONG_COLUMNS]
        readings = sorted((lyric.script, lyric.reading, fingerprint(lyric.sections)) for lyric in self.readings)
        return fingerprint(values, self.raga_ids, readings, sorted(page.url for page in self.pages), self.authority)


def krithi_sides(ids: Collection[UUID]) -> dict[UUID, Side]:
    """Of those that are live krithis."""
    sides = {krithi.pk: Side(krithi) for krithi in Krithi.objects.filter(pk__in=ids)}
    if not sides:
        return sides
    for link in KrithiRaga.objects.filter(krithi__in=sides):
        sides[link.krithi_id].ragas.append(link)
    for reading in Lyric.objects.filter(krithi__in=sides):
        sides[reading.krithi_id].readings.append(reading)
    for page in Provenance.objects.filter(krithi__in=sides):
        sides[page.krithi_id].pages.append(page)
    for id, names in _curated(sides).items():
        sides[id].curated |= names
    weighing_sides.send(sender=Krithi, sides=sides)
    return sides


def _curated(ids: Collection[UUID]) -> dict[UUID, set[str]]:
    curated: dict[UUID, set[str]] = defaultdict(set)
    changes = standing().filter(subject__in=ids).values_list("subject", "model", "before", "action__verb")
    for id, model, before, verb in changes:
        if verb not in CURATORS_VERBS:
            continue
        if model == "catalog.krithi" and before:
            # In a merge, a curator chooses only between two values; a blank is simply filled.
            chosen = (name for name, value in before.items() if value or verb == "edit")
            curated[id].update(name.removesuffix("_id").removesuffix("_text") for name in chosen)
        elif model in PARTS and (before or verb == "edit"):
            curated[id].add(PARTS[model])
    return curated
