"""Gathers krithis' witnesses from their listings, and keeps what the catalogue derives from them up to date."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any
from uuid import UUID

from catalog.choosing.sides import CHOSEN, Choices, Side, krithi_sides
from catalog.choosing.values import BLANK, Values, agrees, dismissals, values_of, words
from catalog.fields import BY_NAME, FIELDS, LYRICS, RAGAS, TITLE
from catalog.lexicon import Lexicon, current_lexicon
from catalog.matching.forms import RAGAMALIKA
from catalog.matching.titles import best_match, title_keys
from catalog.models import Journaled, KrithiRaga, Lyric, Provenance
from catalog.parts import in_script_order, pallavi_of
from catalog.sections import Section
from catalog.storage import bulk
from catalog.witnesses.deriving import Comparison, store_disagreements
from catalog.witnesses.statements import Witness
from imports.models import ImportedKrithi, RowLyric, SongList, Source
from imports.naming.cache import Resolver, current_resolver
from imports.naming.deriving import COMPOSER
from imports.naming.resolving import NO_LYRIC
from imports.naming.statements import witnesses_of
from imports.naming.wrong_links import first_words, other_song

SPELLINGS = ("url", "reference", "title", "composer_text", "raga_text", "tala_text")


class Listing:
    """A row with its lyric and its witnesses."""

    def __init__(self, row: ImportedKrithi, lyric: RowLyric, resolver: Resolver) -> None:
        self.row, self.lyric, self._lexicon = row, lyric, resolver.lexicon
        self.witnesses = witnesses_of(row, lyric, resolver)

    @property
    def values(self) -> Values:
        return values_of(self.row, map(UUID, self.row.raga_ids), self.lyric.lyrics)

    @property
    def choices(self) -> Choices:
        """A curator who corrected the row chose those fields, and turned down what its sources gave."""
        edited = [field for field in FIELDS if field.name in self.row.edits]
        edited += [LYRICS[script] for script in self.lyric.edited]
        choices, values = {(field.name, CHOSEN): "" for field in edited}, self.values if edited else {}
        for field in edited:
            for given in (value for witness in self.witnesses for value in witness.says.get(field, [])):
                dismissed = dismissals(given, values.get(field, BLANK), self._lexicon)
                choices |= {(field.name, key): text for key, text in dismissed.items()}
        return choices

    def citation(self) -> dict[str, Any]:
        """What its `Provenance` copies from it. A page that is in doubt adds nothing."""
        row, lyric = self.row, self.lyric
        copied = {name: getattr(row, name) for name in SPELLINGS}
        copied |= {"list_name": row.song_list.name, "authority": row.song_list.authority}
        copied["site"] = row.source.host if row.source else ""
        if not any(witness.doubt for witness in self.witnesses):
            copied |= {"meaning": lyric.meaning, "variants": lyric.variants}
        return copied | ({"meaning": lyric.listed_meaning} if lyric.listed_meaning else {})

    def readings(self) -> list[tuple[str, int, list[Section], str]]:
        """Each with its script, number and page, if any. The list's lyric is shown rather than its page's."""
        lyric, url, shown = self.lyric, self.row.url, self.lyric.lyrics
        others = {script: it for script, it in lyric.scraped.items() if it and script not in lyric.edited}
        return [
            *(
                (script, 0, it, url if script in lyric.scraped and script not in lyric.listed else "")
                for script, it in shown.items()
            ),
            *((script, 1, it, url) for script, it in others.items() if it != shown.get(script)),
        ]

    def side(self) -> Side:
        row = self.row
        return Side(
            row,
            ragas=[KrithiRaga(raga_id=UUID(raga)) for raga in row.raga_ids],
            readings=[Lyric(script=script, reading=n, url=url, sections=it) for script, n, it, url in self.readings()],
            pages=[Provenance(id=row.pk, **self.citation())],
            choices=self.choices,
        )

    def check_page(self, krithi: Side) -> None:
        for page in (witness for witness in self.witnesses if witness.is_page):
            page.doubt = " ".join(_doubts(krithi, self, page, self._lexicon))


def listings(ids: Collection[UUID]) -> dict[UUID, Listing]:
    rows = list(ImportedKrithi.objects.filter(pk__in=bulk.listed(ids)))
    lists = SongList.objects.in_bulk({row.song_list_id for row in rows})
    sources = Source.objects.in_bulk({row.source_id for row in rows if row.source_id})
    lyrics, resolver = {it.pk: it for it in RowLyric.objects.filter(pk__in=bulk.listed(ids))}, current_resolver()
    for row in rows:
        row.song_list, row.source = lists[row.song_list_id], sources[row.source_id] if row.source_id else None
    return {row.pk: Listing(row, lyrics.get(row.pk, NO_LYRIC), resolver) for row in rows}


def listings_of(krithis: Collection[Side]) -> dict[UUID, list[Listing]]:
    """By krithi, with the pages that do not fit it marked."""
    ids, by_krithi = [page.pk for krithi in krithis for page in krithi.pages], defaultdict(list)
    found = listings(ids) if ids else {}
    for krithi in krithis:
        for listing in (found[page.pk] for page in krithi.pages if page.pk in found):
            listing.check_page(krithi)
            by_krithi[krithi.song.pk].append(listing)
    return by_krithi


def all_witnesses(own: Iterable[Listing]) -> list[Witness]:
    return [witness for listing in own for witness in listing.witnesses]


def compare_again(*, ids: Collection[UUID], **_: Any) -> None:
    """Follows any change to these songs, in its transaction. Those that are no live krithis have no disagreements."""
    krithis, disagreements, due = krithi_sides(ids), [], []
    found, lexicon = listings_of(krithis.values()), current_lexicon()
    for id, krithi in krithis.items():
        comparison = Comparison(id, krithi.values, krithi.choices, all_witnesses(found[id]), lexicon)
        disagreements += comparison.disagreements()
        pages = {page.pk: page for page in krithi.pages}
        due += [(pages[it.row.pk], it.citation() | comparison.about(it.row.pk)) for it in found[id]]
    write_derived(due)
    store_disagreements(ids, disagreements)


def write_derived(due: Iterable[tuple[Journaled, Mapping[str, Any]]]) -> None:
    """Past the journal, since these columns only follow from others. The records are of one model."""
    changed, columns = [], set[str]()
    for record, values in due:
        if outdated := {name: value for name, value in values.items() if getattr(record, name) != value}:
            vars(record).update(outdated)
            changed.append(record)
            columns.update(outdated)
    bulk.update(changed, sorted(columns))


def _doubts(krithi: Side, listing: Listing, page: Witness, lexicon: Lexicon) -> Iterator[str]:
    """Nobody saw a page that was read, or changed, after its listing was decided. So it must fit the krithi."""
    lyrics, row = in_script_order(listing.lyric.scraped), listing.row
    if any(reading.sections == lyrics.get(reading.script) for reading in krithi.readings):
        return
    titles = [row.title, *row.other_titles, krithi.song.title, *krithi.song.other_titles]
    known = pallavi_of(in_script_order({script: lyric.sections for script, lyric in krithi.shown.items()}))
    if wrong_link := other_song(titles, row.scraped.get(TITLE.name), lyrics):
        yield wrong_link
    elif known and (pallavi := pallavi_of(lyrics)) and not best_match(title_keys(known), title_keys(pallavi)).likeness:
        yield f"The page’s pallavi begins “{first_words(pallavi)}”, but the krithi’s begins “{first_words(known)}”."
    yield from _other_credits(krithi.values, listing.witnesses, page, lexicon)


def _other_credits(values: Values, witnesses: Sequence[Witness], page: Witness, lexicon: Lexicon) -> Iterator[str]:
    """A page that repeats its listing's word tells nothing new, even if a curator decided otherwise."""
    for field in (field for field in (COMPOSER, RAGAS) if field in values):
        accepted = [
            values[field],
            *(it for other in witnesses if other is not page for it in other.says.get(field, [])),
        ]
        ours = words(values[field], lexicon)
        for given in page.says.get(field, []):
            if not any(agrees(value, given, lexicon) for value in accepted):
                yield f"The page gives the {field.label.lower()} as “{given.text}”, not {ours}."
    is_ragamalika = any(value.text == RAGAMALIKA for value in page.says.get(BY_NAME["form"], []))
    if is_ragamalika and RAGAS not in page.says and len(values.get(RAGAS, BLANK).terms) == 1:
        yield f"The page gives a ragamalika, not {words(values[RAGAS], lexicon)}."
