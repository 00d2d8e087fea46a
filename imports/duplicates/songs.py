"""Reads what songs are now: live krithis, else pending rows."""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache, partial
from typing import NamedTuple
from uuid import UUID

from catalog.lexicon import Lexicon, current_lexicon
from catalog.matching.blocking import digest
from catalog.matching.profiles import RAGAMALIKA, Profile, profile
from catalog.models import Krithi, Lyric, Provenance
from catalog.reading import ordered_ragas, pallavi_of, shown_lyrics
from catalog.storage import bulk
from imports.models import Distinction, ImportedKrithi, Source

Lineages = Callable[[tuple[str, ...], str, UUID | None], list[tuple[str, str]]]


class Song(NamedTuple):
    id: UUID
    profile: Profile
    differs_from: list[str]
    """The songs that a curator told apart from it."""


def number(song: UUID) -> int:
    """What stands for a song in the index. It also ranks songs, in an order unrelated to any in which they come."""
    return digest(song.bytes)


def current_songs(ids: Collection[UUID]) -> dict[int, Song]:
    """By number. Songs that are gone are left out."""
    lexicon = current_lexicon()
    lineages = cache(partial(ragas_with_families, lexicon))
    profiles = _krithis(ids, lexicon, lineages)
    profiles |= _pending_rows([id for id in ids if id not in profiles], lexicon, lineages)
    differing = defaultdict(list)
    for song, other in Distinction.objects.filter(song__in=bulk.listed(ids)).values_list("song", "other"):
        differing[song].append(other.hex)
    return {number(id): Song(id, found, sorted(differing.get(id, ()))) for id, found in profiles.items()}


def ragas_with_families(
    lexicon: Lexicon, ragas: tuple[str, ...], spelling: str, composer: UUID | None
) -> list[tuple[str, str]]:
    meanings = [lexicon.surviving(UUID(raga)) for raga in ragas]
    # Where a name means another raga for this composer, other sites may still use it in today's sense.
    if composer and meanings == [lexicon.match("raga", spelling, composer)]:
        meanings += filter(None, [lexicon.match("raga", spelling)])
    return [(raga.hex, lexicon.family(raga).hex) for raga in meanings]


def _pending_rows(ids: list[UUID], lexicon: Lexicon, lineages: Lineages) -> dict[UUID, Profile]:
    # The status is checked here: as a filter, it tempts SQLite to walk through every pending row.
    rows = ImportedKrithi.objects.filter(pk__in=bulk.listed(ids)).values_list(
        *("id", "status", "title", "other_titles", "pallavi", "form", "composer_id", "composer_text", "raga_text"),
        *("raga_ids", "rival_raga_ids", "source__host", "source__one_page_per_song", "song_list_id"),
        named=True,
    )
    return {
        row.id: profile(
            titles=[row.title, *row.other_titles],
            pallavi=row.pallavi,
            composer=_label(lexicon, row.composer_id),
            composer_text=row.composer_text,
            ragas=lineages(tuple(row.raga_ids or row.rival_raga_ids), row.raga_text, lexicon.scope(row.composer_id)),
            raga_text=row.raga_text,
            ragamalika=len(row.raga_ids) > 1 or row.form == RAGAMALIKA,
            sites=[row.source__host or f"list {row.song_list_id}"],
            strict_sites=[row.source__host] if row.source__one_page_per_song else [],
        )
        for row in rows
        if row.status == ImportedKrithi.Status.PENDING
    }


def _krithis(ids: Collection[UUID], lexicon: Lexicon, lineages: Lineages) -> dict[UUID, Profile]:
    found = Krithi.with_redirects.filter(pk__in=bulk.listed(ids)).values_list(
        "id", "merged_into_id", "title", "other_titles", "form", "composer_id", named=True
    )
    krithis = {krithi.id: krithi for krithi in found if krithi.merged_into_id is None}
    if not krithis:
        return {}
    ragas, pallavis = ordered_ragas(krithis), _pallavis(list(krithis))
    sites = defaultdict(set)
    spellings: dict[UUID, tuple[str, str]] = {}
    pages = Provenance.objects.filter(krithi__in=krithis).order_by("position", "id")
    for id, site, composer_text, raga_text in pages.values_list("krithi", "site", "composer_text", "raga_text"):
        sites[id].add(site)
        spellings.setdefault(id, (composer_text, raga_text))
    spellings = dict.fromkeys(krithis, ("", "")) | spellings
    strict_sites = set(Source.objects.filter(one_page_per_song=True).values_list("host", flat=True))
    return {
        id: profile(
            titles=[krithi.title, *krithi.other_titles],
            pallavi=pallavis[id],
            composer=_label(lexicon, krithi.composer_id),
            composer_text=spellings[id][0],
            ragas=lineages(tuple(map(str, ragas[id])), spellings[id][1], lexicon.scope(krithi.composer_id)),
            raga_text=spellings[id][1],
            ragamalika=len(ragas[id]) > 1 or krithi.form == RAGAMALIKA,
            sites=sites[id],
            strict_sites=sites[id] & strict_sites,
        )
        for id, krithi in krithis.items()
    }


def _pallavis(ids: list[UUID]) -> dict[UUID, str]:
    """Latin is the first script, so most krithis' other five need not be read."""
    latin = Lyric.objects.filter(krithi__in=ids, script="latin", reading=0).order_by().values_list("krithi", "sections")
    lyrics = {id: {"latin": sections} for id, sections in latin if sections}
    lyrics |= shown_lyrics([id for id in ids if id not in lyrics])
    return {id: pallavi_of(scripts) for id, scripts in lyrics.items()}


def _label(lexicon: Lexicon, term: UUID | None) -> str:
    return lexicon.surviving(term).hex if term else ""
