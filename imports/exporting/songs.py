"""What the exports of rows and of krithis share."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from catalog.models.krithis import SCRIPTS
from catalog.storage import bulk

LYRIC_HEADINGS = [f"Lyric ({script.title()})" for script in SCRIPTS]


def in_title_order(songs: QuerySet[Any]) -> Iterator[list[UUID]]:
    """Ids, a chunk at a time. They are sorted here, since the two databases order text differently."""
    pairs = songs.order_by().values_list("title", "id")
    keys = sorted({(title.casefold(), id.bytes) for title, id in pairs.iterator(5000)})
    return bulk.chunks((UUID(bytes=id) for _, id in keys), 500)
