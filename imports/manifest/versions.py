"""Stores a file as a version of its list, and stages that a part at a time."""

from collections import Counter
from pathlib import PurePath
from typing import Any

from catalog.errors import Refusal
from catalog.storage import bulk
from imports.manifest.cells import tidy
from imports.manifest.changes import within_limit
from imports.manifest.lines import LONGEST_NAME
from imports.manifest.reading import PART_LINES, Manifest, unpack
from imports.manifest.staging import stage_lines
from imports.models import Batch, ManifestPart, SongList
from imports.work import counters


def batch_name(file_name: str) -> str:
    return tidy(file_name.encode(errors="replace").decode())


def composer_name(text: str) -> str:
    if len(name := tidy(text)) > LONGEST_NAME:
        raise Refusal(f"The composer’s name is longer than {LONGEST_NAME} characters.")
    return name


def earlier_batch(manifest: Manifest, composer: str) -> Batch | None:
    """The batch that this manifest last became. With another composer it is a correction, and needs its own."""
    latest = Batch.objects.filter(digest=manifest.digest).order_by("pk").last()
    return latest if latest and composer in ("", latest.composer) else None


def open_batch(manifest: Manifest, **details: Any) -> Batch:
    song_list, _ = SongList.objects.get_or_create(name=PurePath(details["name"]).stem[:300])
    batch = Batch.objects.create(
        song_list=song_list, digest=manifest.digest, headers=manifest.headers, line_count=manifest.line_count, **details
    )
    parts = [(batch.pk, place * PART_LINES, part) for place, part in enumerate(manifest.parts)]
    for some in bulk.chunks(parts, 50):
        bulk.insert_values(ManifestPart, ["batch", "lines_before", "content"], some)
    counters.log_event(batch, f"Accepted {batch}. Lines: {manifest.line_count:,}.")
    return batch


def stage_part(batch: Batch, most: int) -> bool:
    """Says whether the intake is over."""
    part = batch.parts.order_by("lines_before").first()
    if part is None:
        return True
    unread = unpack(bytes(part.content))[batch.lines_read - part.lines_before :]
    room = None if batch.limit is None else batch.limit - batch.ledger.get("staged", 0)
    allowed = list(within_limit(unread, room))
    lines = allowed[:most]
    batch.effects = dict(Counter(batch.effects) + stage_lines(batch, lines))
    batch.ledger = dict(Counter(batch.ledger) + Counter(line.outcome for line in lines))
    batch.lines_read += len(lines)
    batch.save(update_fields=["effects", "ledger", "lines_read"])
    if len(lines) == len(unread):
        part.delete()
    return len(lines) == len(allowed) < len(unread) or batch.lines_read == batch.line_count
