"""What importing a manifest would do. It only reads."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from catalog.storage import bulk
from imports.manifest.changes import CHANGED, NEW, UNCHANGED, as_listed, corrected, stored_rows, within_limit
from imports.manifest.lines import Line, Listed
from imports.manifest.reading import PART_LINES, Manifest
from imports.manifest.versions import composer_name, earlier_batch
from imports.models import Batch, ImportedKrithi

SHOWN_REFUSALS = 200
SHOWN_EXAMPLES = 5


@dataclass
class Preview:
    earlier: Batch | None  # the batch that it would carry on
    counts: Counter[str] = field(default_factory=Counter)  # new, changed, unchanged, repeated and refused
    left: int = 0  # lines past the limit
    proposed: int = 0  # changed rows that are already decided
    superseded: int = 0  # rows that a later manifest has changed since the earlier batch
    refused: list[Line] = field(default_factory=list)  # the first few
    refused_count: int = 0  # in the whole file, whatever the limit
    examples: list[Line] = field(default_factory=list)


def preview(
    manifest: Manifest,
    *,
    composer: str = "",
    limit: int | None = None,
    anew: bool = False,
    supposed: dict[str, Listed] | None = None,
) -> Preview:
    """`supposed` carries what one manifest would stage over to the previews of those that follow it."""
    composer = composer_name(composer)
    found = Preview(None if anew else earlier_batch(manifest, composer))
    composer, already_read = (found.earlier.composer, found.earlier.lines_read) if found.earlier else (composer, 0)
    for lines in bulk.chunks(within_limit(manifest.lines(), limit), PART_LINES):
        rows = stored_rows(lines)
        for line in lines:
            if line.outcome != "staged":
                found.counts[line.outcome] += 1
                continue
            row, listed = rows.get(line.id), as_listed(line, composer)
            if len(found.examples) < SHOWN_EXAMPLES:
                found.examples.append(line._replace(listed=listed))
            status = row.status if row else ImportedKrithi.Status.PENDING
            stored = (supposed or {}).get(line.id) or (row and row.listed)
            listed = corrected(stored, listed, status) if stored else listed
            if listed == stored or found.counts.total() < already_read:
                found.counts[UNCHANGED] += 1
                found.superseded += listed != stored and status == ImportedKrithi.Status.PENDING
                continue
            found.counts[CHANGED if stored else NEW] += 1
            found.proposed += status != ImportedKrithi.Status.PENDING
            if supposed is not None:
                supposed[line.id] = listed
    found.refused, found.refused_count = list(islice(refused_lines(manifest), SHOWN_REFUSALS)), manifest.refused_count
    found.left = manifest.line_count - found.counts.total()
    return found


def refused_lines(manifest: Manifest) -> Iterator[Line]:
    return islice((line for line in manifest.lines() if line.outcome == "refused"), manifest.refused_count)
