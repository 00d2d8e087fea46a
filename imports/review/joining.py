"""Finds the krithi that a listing belongs to because both cite the page of one song."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from uuid import UUID

from catalog.matching.titles import Likeness, best_match, title_keys
from catalog.models import Krithi
from catalog.storage import bulk
from imports.models import Candidate, Distinction, ImportedKrithi


def cited_krithis(rows: Sequence[ImportedKrithi]) -> dict[UUID, UUID]:
    """By row. A link can be pasted on the wrong line, so the two must also be alike, and not known to differ."""
    krithi_of_page = _krithis_of_pages({row.page_key for row in rows if row.page_key})
    cited = {row: krithi_of_page[row.page_key] for row in rows if row.page_key in krithi_of_page}
    if not cited:
        return {}
    ids = bulk.listed([row.pk for row in cited])
    apart = set(Distinction.objects.filter(song__in=ids).values_list("song", "other"))
    candidates = Candidate.objects.filter(song__in=ids).order_by().values_list("song", "other", "level")
    strong = {(song, other) for song, other, level in candidates if level == ImportedKrithi.Duplicate.STRONG}
    krithis = Krithi.objects.only("title", "other_titles").in_bulk(set(cited.values()))
    return {
        row.pk: krithi
        for row, krithi in cited.items()
        if (row.pk, krithi) not in apart and ((row.pk, krithi) in strong or _are_alike(row, krithis[krithi]))
    }


def _krithis_of_pages(pages: set[UUID]) -> dict[UUID, UUID]:
    """A page is one song if one krithi cites it, and no list gives it to several."""
    citing = ImportedKrithi.objects.filter(page_key__in=bulk.listed(pages))
    krithis, uses = defaultdict(set), Counter[tuple[UUID, int]]()
    for page, song_list, krithi, is_gone in citing.values_list("page_key", "song_list", "krithi", "line_gone"):
        uses[page, song_list] += not is_gone
        krithis[page].update([krithi] if krithi else [])
    shared = {page for (page, _), count in uses.items() if count > 1}
    return {page: own.pop() for page, own in krithis.items() if page and len(own) == 1 and page not in shared}


def _are_alike(row: ImportedKrithi, krithi: Krithi) -> bool:
    ours, theirs = (
        [key for title in (song.title, *song.other_titles) for key in title_keys(title)] for song in (row, krithi)
    )
    return best_match(ours, theirs).likeness >= Likeness.RESPELLED
