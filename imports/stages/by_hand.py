"""The list of songs that curators type in, one at a time."""

import json
from typing import Any

from catalog.ids import derive
from catalog.models.krithis import Lyrics
from catalog.storage.transactions import write_transaction
from imports.links import canonical
from imports.manifest.headers import ROLES
from imports.manifest.lines import FileLine, Listed
from imports.manifest.lyrics import lyric_text
from imports.manifest.staging import stage_lines
from imports.models import Batch, ImportedKrithi, SongList
from imports.review.revising import revise

NAME = "Added by hand"
AUTHORITY = 5
COLUMNS = ["title", "ragas", "tala", "composer", "link", "reference", "lyrics", "meaning"]


def add_listing(
    *, listed: Listed, lyrics: Lyrics, meaning: str = "", url: str = "", reference: str = "", user: Any
) -> ImportedKrithi:
    """A pending listing, on its way to be resolved. The very same song a second time, as by a double click, is one."""
    link = canonical(url) if url else None
    listed = {field: value for field, value in listed.items() if value}
    key = derive(NAME, json.dumps([listed, lyrics, meaning, url, reference], sort_keys=True))
    sung = {"lyrics": [json.dumps(sections) for sections in lyrics.values()], "meaning": [meaning] * bool(meaning)}
    said = listed | {"ragas": ", ".join(listed.get("ragas", [])), "link": url, "reference": reference}
    said |= {"lyrics": "\n\n".join(map(lyric_text, lyrics.values())), "meaning": meaning}
    with write_transaction():
        song_list, _ = SongList.objects.get_or_create(name=NAME, defaults={"authority": AUTHORITY})
        if row := song_list.listings.filter(key=key).first():
            return row
        batch = _batch(song_list, user)
        last = batch.lines.order_by("number").values_list("number", flat=True).last() or 0
        line = FileLine(last + 1, [said.get(role, "") for role in COLUMNS], "staged", key=key.hex, listed=listed)
        line = line._replace(reference=reference, lyric=sung if lyrics or meaning else {})
        if link:
            line = line._replace(url=link.url, host=link.host, page=link.id.hex)
        stage_lines(batch, [line], revise)
        count = batch.ledger.get("staged", 0) + 1
        Batch.objects.filter(pk=batch.pk).update(
            line_count=count, lines_read=count, ledger={"staged": count}, effects={"new": count}
        )
        return song_list.listings.get(key=key)


def _batch(song_list: SongList, user: Any) -> Batch:
    """Each curator's additions share one batch, unless someone has stopped it."""
    details = {"name": NAME, "song_list": song_list, "created_by": user, "is_whole": False, "fetch": False}
    going = Batch.objects.filter(**details, digest=NAME, status__in=[Batch.Status.RUNNING, Batch.Status.FINISHED])
    headers = [ROLES[role] for role in COLUMNS]
    return going.last() or Batch.objects.create(
        **details, digest=NAME, headers=headers, stage="", status=Batch.Status.FINISHED
    )
