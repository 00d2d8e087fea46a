"""Finds the song that a listing belongs to because both cite the page of one song."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any
from uuid import UUID

from catalog.lexicon import Lexicon, current_lexicon
from catalog.matching.titles import Likeness, best_match, title_keys
from catalog.models import Krithi, Song
from catalog.parts import ordered_ragas
from catalog.storage import bulk
from imports.models import Candidate, Distinction, ImportedKrithi
from imports.review.blockers import has_only_unknown_names, why_skipped

PENDING, STRONG = ImportedKrithi.Status.PENDING, ImportedKrithi.Duplicate.STRONG
# Of the pending listings of one page, the first in this order becomes the krithi.
PRECEDENCE = ("-names_settled", "-song_list__authority", "batch_id", "pk")
NEEDED = (
    *("title", "other_titles", "page_key", "status", "krithi", "postponed", "composer", "raga_ids"),
    *("awaiting", "names_settled", "name_blockers", "warnings", "duplicate"),
)


class Joins:
    """For the pages that some rows cite.

    `into` has, by pending listing, the krithi of its page, or the listing that is to become it. `firsts` are those
    listings: the only copies that each has are the ones that would join it.
    """

    def __init__(self, rows: Sequence[ImportedKrithi]) -> None:
        self.into: dict[UUID, UUID] = {}
        self.firsts: set[UUID] = set()
        krithis = _pages_of_one_song({row.page_key for row in rows if row.page_key})
        if not krithis:
            return
        citing = ImportedKrithi.objects.filter(page_key__in=bulk.listed(krithis)).only(*NEEDED).order_by(*PRECEDENCE)
        pending: dict[Any, list[ImportedKrithi]] = defaultdict(list)
        for row in (row for row in citing if row.status == PENDING):
            pending[row.page_key].append(row)
        self._read(row.pk for own in pending.values() for row in own)
        found = Krithi.objects.only("title", "other_titles").in_bulk(set(krithis.values()) - {None})
        ragas = ordered_ragas(found)
        for page, own in pending.items():
            if id := krithis[page]:
                self.into |= {row.pk: id for row in own if self._may_join(row, found[id], has_raga=bool(ragas[id]))}
            else:
                self._gather(*own)

    def _read(self, pending: Iterable[UUID]) -> None:
        ids = bulk.listed(list(pending))
        self._lexicon = current_lexicon()
        self._apart = set(Distinction.objects.filter(song__in=ids).values_list("song", "other"))
        self._candidates: dict[UUID, dict[UUID, str]] = defaultdict(dict)
        for song, other, level in (
            Candidate.objects.filter(song__in=ids).order_by().values_list("song", "other", "level")
        ):
            self._candidates[song][other] = level

    def _may_join(self, row: ImportedKrithi, song: Song, *, has_raga: bool) -> bool:
        """A link can be pasted on the wrong line, so the two must also be alike, and not known to differ."""
        # The song's own raga and composer stay, so an unknown spelling of either is only a disagreement.
        if why_skipped(row, with_candidates=False, joining=True) and not (has_raga and has_only_unknown_names(row)):
            return False
        is_strong = self._candidates[row.pk].get(song.pk) == STRONG
        return (row.pk, song.pk) not in self._apart and (is_strong or _are_alike(row, song))

    def _gather(self, first: ImportedKrithi, *others: ImportedKrithi) -> None:
        """Where nothing is in the catalogue yet, no list's raga or composer may win just by coming first."""
        if why_skipped(first, with_candidates=False):
            return
        joining = [row for row in others if self._may_join(row, first, has_raga=bool(first.raga_ids))]
        if self._candidates[first.pk].keys() <= {row.pk for row in joining if _agree(row, first, self._lexicon)}:
            self.firsts.add(first.pk)
            self.into |= {row.pk: first.pk for row in joining}


def firsts_first(ids: Sequence[UUID]) -> list[UUID]:
    """Rows that share a page go last, so that each comes after the listing that it may join."""
    pages: dict[UUID, Any] = {}
    for some in bulk.chunks(ids, 5000):
        pages.update(ImportedKrithi.objects.filter(pk__in=bulk.listed(some)).values_list("pk", "page_key"))
    shared = [page for page, count in Counter(pages.values()).items() if page and count > 1]
    last: dict[UUID, None] = {}
    for some in bulk.chunks(shared, 5000):
        citing = ImportedKrithi.objects.filter(page_key__in=bulk.listed(some)).order_by(*PRECEDENCE)
        last |= dict.fromkeys(id for id in citing.values_list("pk", flat=True) if id in pages)
    return [*(id for id in ids if id not in last), *last]


def _pages_of_one_song(pages: Collection[UUID]) -> dict[UUID, UUID | None]:
    """With its krithi, each page that several lists cite, that none gives to several songs, and two krithis do not."""
    citing = ImportedKrithi.objects.filter(page_key__in=bulk.listed(pages))
    krithis, uses, listings = defaultdict(set), Counter[tuple[Any, int]](), Counter[Any]()
    for page, song_list, krithi, is_gone in citing.values_list("page_key", "song_list", "krithi", "line_gone"):
        uses[page, song_list] += not is_gone
        listings[page] += 1
        krithis[page].update([krithi] if krithi else [])
    shared = {page for (page, _), count in uses.items() if count > 1}
    return {
        page: next(iter(krithis[page]), None)
        for page, count in listings.items()
        if count > 1 and len(krithis[page]) < 2 and page not in shared
    }


def _are_alike(*songs: Song) -> bool:
    ours, theirs = ([key for title in (song.title, *song.other_titles) for key in title_keys(title)] for song in songs)
    return best_match(ours, theirs).likeness >= Likeness.RESPELLED


def _agree(row: ImportedKrithi, first: ImportedKrithi, lexicon: Lexicon) -> bool:
    ours, theirs = ({lexicon.family(UUID(raga)) for raga in it.raga_ids} for it in (row, first))
    return row.composer_id in (None, first.composer_id) and (ours == theirs or not ours or not theirs)
