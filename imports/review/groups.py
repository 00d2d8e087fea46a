"""Three or more songs that may be copies of each other, settled by one decision."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q
from django.template.defaultfilters import pluralize

from catalog.errors import Refusal
from catalog.history.journal import acting
from catalog.history.versions import fingerprint, last_change, version_of
from catalog.models import Action, Krithi
from imports.models import Candidate, ImportedKrithi
from imports.review import approving, merging
from imports.review.blockers import blockers
from imports.review.copies import STRONG, precedence
from imports.review.deciding import tell_apart
from imports.review.versions import find_row, row_version

MOST_ROWS = 12
MOST_CANDIDATES = 200


class Group(NamedTuple):
    rows: list[ImportedKrithi]
    krithis: list[Krithi]
    candidates: list[Candidate]

    @property
    def ids(self) -> list[UUID]:
        return [song.pk for song in (*self.krithis, *self.rows)]

    @property
    def version(self) -> str:
        return fingerprint(list(map(row_version, self.rows)), [version_of(krithi.pk) for krithi in self.krithis])

    def suggested_numbers(self) -> dict[UUID, int]:
        """Strong matches share a number. A row with none gets no number: only a curator can say that it differs."""
        numbers: dict[UUID, int] = {krithi.pk: number for number, krithi in enumerate(self.krithis, 1)}
        strong = [(it.song, it.other) for it in self.candidates if it.level == STRONG]
        for row in self.rows:
            if copies := [other for pair in strong if row.pk in pair for other in pair]:
                new = max(numbers.values(), default=0) + 1
                numbers[row.pk] = next((numbers[copy] for copy in copies if copy in numbers), new)
        return numbers

    def parts_candidates(self, numbers: Mapping[UUID, int]) -> bool:
        """Whether settling by these numbers would say that two songs differ which may be the same."""
        pairs = ((numbers.get(it.song), numbers.get(it.other)) for it in self.candidates)
        return any(song and other and song != other for song, other in pairs)


def group_of(row: ImportedKrithi) -> Group:
    """The pending rows that a chain of candidates leads to, the nearest first, and the krithis that they may be."""
    rows, newest = {row.pk: row}, [row.pk]
    pending = ImportedKrithi.objects.filter(status=ImportedKrithi.Status.PENDING).select_related("source", "song_list")
    while newest and len(rows) < MOST_ROWS:
        pairs = Candidate.objects.filter(Q(song__in=newest) | Q(other__in=newest)).values_list("song", "other")
        near = list(dict.fromkeys(id for pair in pairs[:MOST_CANDIDATES] for id in pair if id not in rows))
        found = pending.in_bulk(near)
        newest = [id for id in near if id in found][: MOST_ROWS - len(rows)]
        rows |= {id: found[id] for id in newest}
    candidates = list(Candidate.objects.filter(song__in=rows)[:MOST_CANDIDATES])
    krithis = Krithi.objects.filter(pk__in={it.other for it in candidates}).order_by("title", "pk")
    return Group(sorted(rows.values(), key=precedence), list(krithis), candidates)


def settle(*, group: Group, songs: Sequence[Sequence[UUID]], user: Any) -> Action | None:
    """Each of `songs` is one song, in the order of `group.ids`, and differs from the others. Needs the write lock."""
    krithis, number = {krithi.pk for krithi in group.krithis}, {id: n for n, ids in enumerate(songs) for id in ids}
    if any(len(krithis.intersection(ids)) > 1 for ids in songs):
        raise Refusal("Two krithis cannot be merged here. Give each row the number of one of them.")
    if number.keys() <= krithis:
        raise Refusal("Say which song at least one of the rows is.")
    # What a curator left undecided is not said to differ from anything.
    pairs = {tuple(sorted((it.song, it.other))) for it in group.candidates if {it.song, it.other} <= number.keys()}
    with acting(user=user, verb="settle", summary=_summary(group, songs)) as journal:
        for song, other in sorted(pair for pair in pairs if number[pair[0]] != number[pair[1]]):
            tell_apart(song, [other], journal)
        journal.flush()
        for first, *copies in songs:
            for copy in copies:
                merging.merge(row_id=copy, into_id=first, user=user)
                journal.flush()
            if not copies and first not in krithis and not blockers(find_row(first)):
                approving.approve(row_id=first, user=user)
    return journal.outcome


def _summary(group: Group, songs: Sequence[Sequence[UUID]]) -> str:
    rows, titles = {row.pk for row in group.rows}, {song.pk: song.title for song in (*group.krithis, *group.rows)}
    count = sum(id in rows for ids in songs for id in ids)
    first, *others = (titles[ids[0]] for ids in songs if rows.intersection(ids))
    more = f" and {len(others)} other song{pluralize(others)}" if others else ""
    return f"Settled {count} row{pluralize(count)} as “{first}”{more}"


def changed_since(group: Group) -> Refusal:
    latest = max(group.ids, key=lambda id: int(version_of(id)))
    return Refusal(f"One of these has changed since you opened them, so nothing was done.{last_change(latest)}")
