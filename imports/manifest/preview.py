"""What importing a file would do. It only reads."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Count

from catalog.storage import bulk
from imports.manifest.changes import CHANGED, NEW, UNCHANGED, Correction, as_listed, borrowed, corrections, within_limit
from imports.manifest.headers import HEADINGS
from imports.manifest.lines import FileLine
from imports.manifest.loading import PART_LINES, Manifest
from imports.manifest.lyrics import lyric_text
from imports.manifest.pairing import Pairing, pair
from imports.manifest.versions import composer_name, earlier_batch
from imports.models import Batch, ImportedKrithi, SongList

SHOWN_REFUSALS = 200
SHOWN_CHANGES = 200
SHOWN_EXAMPLES = 5
LINES_COMPARED = 500


class Difference(NamedTuple):
    label: str
    old: str
    new: str


@dataclass
class Preview:
    list_name: str
    song_list: SongList | None  # None for a new list
    earlier: Batch | None  # the batch that it would carry on
    resembles: SongList | None = None  # a list that has most of the lines of what would be a new one
    counts: Counter[str] = field(default_factory=Counter)  # lines: new, changed, unchanged, repeated and refused
    left: int = 0  # lines past the limit
    decided: int = 0  # changed listings that are in the catalogue
    superseded: int = 0  # listings that a later version has changed since the earlier batch
    gone_count: int = 0
    refused_count: int = 0  # in the whole file, whatever the limit
    # The first few of each.
    changed: list[tuple[FileLine, list[Difference]]] = field(default_factory=list)
    gone: list[ImportedKrithi] = field(default_factory=list)
    refused: list[FileLine] = field(default_factory=list)
    examples: list[FileLine] = field(default_factory=list)


def preview(
    manifest: Manifest, list_name: str, *, composer: str = "", limit: int | None = None, anew: bool = False
) -> Preview:
    composer, song_list = composer_name(composer), SongList.objects.filter(name=list_name).first()
    found = Preview(list_name, song_list, None if anew else earlier_batch(manifest, list_name, composer))
    composer, already_read = (found.earlier.composer, found.earlier.lines_read) if found.earlier else (composer, 0)
    if song_list:
        pairing = pair(song_list.pk, manifest.lines(), composer=composer, is_whole=manifest.is_whole)
    else:
        pairing, found.resembles = Pairing({}, {}), resembled_list(manifest)
    for lines in bulk.chunks(within_limit(manifest.lines(), limit), PART_LINES):
        stored = _corrections(song_list, lines, pairing, composer) if song_list else {}
        for line in lines:
            _count(found, line, stored.get(line.key), composer, is_read=found.counts.total() < already_read)
    found.refused, found.refused_count = list(islice(refused_lines(manifest), SHOWN_REFUSALS)), manifest.refused_count
    found.left = manifest.line_count - found.counts.total()
    if song_list and manifest.is_whole and found.examples and not found.left and already_read < manifest.line_count:
        gone = pairing.unpaired.difference(song_list.listings.filter(line_gone=True).values_list("pk", flat=True))
        shown = ImportedKrithi.objects.filter(pk__in=sorted(gone)[:SHOWN_CHANGES])
        found.gone_count, found.gone = len(gone), sorted(shown, key=lambda row: row.title.casefold())
    return found


def resembled_list(manifest: Manifest) -> SongList | None:
    """The list that has more than half of the file's songs, judged by lines from all over it."""
    parts = manifest.parts[:: len(manifest.parts) // 5 + 1]
    some = Manifest("", [], parts, 0, 0)
    keys = [line.key_id for line in some.lines() if line.outcome == "staged"]
    keys = keys[:: len(keys) // LINES_COMPARED + 1]
    rows = ImportedKrithi.objects.filter(song_list__in=SongList.objects.values("pk"), key__in=bulk.listed(keys))
    best = rows.values_list("song_list").annotate(songs=Count("pk")).order_by("-songs", "song_list").first()
    return SongList.objects.get(pk=best[0]) if best and 2 * best[1] > len(keys) else None


def refused_lines(manifest: Manifest) -> Iterator[FileLine]:
    return islice((line for line in manifest.lines() if line.outcome == "refused"), manifest.refused_count)


def _corrections(song_list: SongList, lines: list[FileLine], pairing: Pairing, composer: str) -> dict[str, Correction]:
    keys = {line.key_id for line in lines if line.outcome == "staged"}
    ids = {key.hex: pairing.rows[key] for key in keys if key in pairing.rows}
    ids |= {id.hex: id for id in borrowed(song_list.pk, [key for key in keys if key not in pairing.rows])}
    return corrections(song_list.pk, lines, ids, composer)


def _count(found: Preview, line: FileLine, correction: Correction | None, composer: str, *, is_read: bool) -> None:
    if line.outcome != "staged":
        found.counts[line.outcome] += 1
        return
    if len(found.examples) < SHOWN_EXAMPLES:
        found.examples.append(line._replace(listed=as_listed(line, composer)))
    if is_read or (correction and not correction.is_change):
        found.counts[UNCHANGED] += 1
        found.superseded += bool(correction and (correction.is_change or correction.is_back) and is_read)
    elif correction:
        found.counts[CHANGED] += 1
        found.decided += correction.row.status != ImportedKrithi.Status.PENDING
        if len(found.changed) < SHOWN_CHANGES:
            found.changed.append((line, [it for it in _differences(correction) if it.old != it.new]))
    else:
        found.counts[NEW] += 1


def _differences(correction: Correction) -> Iterator[Difference]:
    row, values, lyric, lyric_values, _ = correction
    listed = values.get("listed", row.listed)
    for name, label in HEADINGS.items():
        yield Difference(label, _text(row.listed.get(name, "")), _text(listed.get(name, "")))
    yield Difference("Link", row.url, values.get("url", row.url))
    yield Difference("Reference", row.reference, values.get("reference", row.reference))
    for script, sections in lyric_values.get("listed", {}).items():
        old = lyric.listed.get(script, [])
        was, now = ([it for it in one if it not in other] for one, other in ((old, sections), (sections, old)))
        yield Difference(f"{script.title()} lyric", lyric_text(was), lyric_text(now))
    yield Difference("Meaning", lyric.listed_meaning, lyric_values.get("listed_meaning", lyric.listed_meaning))


def _text(value: Any) -> str:
    return value if isinstance(value, str) else "; ".join(value)
