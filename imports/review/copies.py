"""What a bulk merge may do with each copy of a song: join a krithi, or become the krithi that the others join."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple
from uuid import UUID

from catalog.models import Krithi
from catalog.storage import bulk
from imports.models import Candidate, ImportedKrithi
from imports.naming.deriving import NO_COMPOSER
from imports.review.blockers import CLASH, has_only_unknown_names, why_skipped
from imports.review.merging import Merge, clashing

STRONG, PENDING = ImportedKrithi.Duplicate.STRONG, ImportedKrithi.Status.PENDING
NOT_STRONG = "skipped: no strong match"
DOUBTFUL = "skipped: more than one song may be the same"
COPY_BLOCKED = "skipped: its copy has a blocker, or is left for later"
NOT_APPROVED = "skipped: names no composer, and its song is not approved yet"
LEFT_FOR_LATER = "skipped: left for later"
NEEDED = (
    *("title", "status", "krithi", "postponed", "awaiting", "names_settled", "name_blockers", "warnings", "duplicate"),
    *("composer", "raga", "rival_raga_ids", "has_lyric", "batch", "url", "source__authority", "song_list__authority"),
)


class Group(NamedTuple):
    """`rows` merge into `into`: a krithi, or else a pending row, which has to be approved first."""

    into: UUID
    rows: list[ImportedKrithi]
    to_approve: ImportedKrithi | None = None


class Copies:
    """Some rows and the songs around them, as they are now. `groups` and `skipped` hold each row that still exists."""

    def __init__(self, ids: Collection[UUID]) -> None:
        self.candidates: dict[UUID, dict[UUID, str]] = defaultdict(dict)
        self._read_candidates(ids)
        strong = {other for id in ids for other in self._strong(id)}
        krithis = Krithi.objects.filter(pk__in=bulk.listed(strong)).values_list("pk", flat=True)
        self._krithis, self._without_raga = set(krithis), set(krithis.filter(raga_links=None))
        self._read_candidates(strong - self._krithis - set(ids))
        near = {other for id in self.candidates if self._strong(id) for other in self.candidates[id]}
        self.rows = self._read_rows({*ids, *(near - self._krithis)})

        self.groups: dict[UUID, Group] = {}
        self.skipped: dict[UUID, str] = {}
        for id in (id for id in ids if id in self.rows):
            if isinstance(plan := self._plan(self.rows[id]), str):
                self.skipped[id] = plan
            else:
                self.groups[id] = plan
        self._leave_out_clashes()

    def around(self, id: UUID) -> set[UUID]:
        """The songs that deciding this row can bear on."""
        group = self.groups.get(id)
        members = [id, *(row.pk for row in group.rows)] if group and group.to_approve else [id]
        return {id}.union(*(self.candidates[member] for member in members))

    def _plan(self, row: ImportedKrithi) -> Group | str:
        reason, strong = _obstacle(row), self._strong(row.pk)
        if reason and not _has_only_a_misspelt_raga(row):
            return reason
        if not strong:
            return reason or NOT_STRONG
        if krithis := strong & self._krithis:
            if reason and krithis & self._without_raga:
                return reason
            return Group(krithis.pop(), [row]) if len(krithis) == 1 else DOUBTFUL
        if reason or not row.composer_id:
            return self._follow_copies(row) or reason or NOT_APPROVED
        return self._gather(row)

    def _follow_copies(self, row: ImportedKrithi) -> Group | None:
        """A row that cannot become a krithi itself joins the one that its copies are about to become."""
        copies = self._free_copies(row.pk) - {row.pk}
        if not copies or self._free_copies(one := min(copies)) != copies:
            return None
        group = self._gather(self.rows[one])
        if isinstance(group, str) or not self.rows[group.into].raga_id:
            return None
        return group._replace(rows=[*group.rows, row])

    def _gather(self, row: ImportedKrithi) -> Group | str:
        members = self._free_copies(row.pk)
        first, *others = sorted((self.rows[id] for id in members), key=precedence)
        if not others or why_skipped(first, with_candidates=False):
            return COPY_BLOCKED
        if any(self._free_copies(id) != members for id in members):
            return DOUBTFUL
        in_question = {other for id in members for other in self.candidates[id]} - members
        return Group(first.pk, others, first) if all(self._can_wait(id, first) for id in in_question) else DOUBTFUL

    def _free_copies(self, id: UUID) -> set[UUID]:
        return {id, *(other for other in self._strong(id) if other in self.rows and not _obstacle(self.rows[other]))}

    def _can_wait(self, id: UUID, first: ImportedKrithi) -> bool:
        """Whether a song that may be a further copy can stay pending, to be decided against `first` as a krithi.

        Of two sets of copies that may be one song, only the one that takes precedence is approved.
        """
        other = self.rows.get(id)
        if other is None or other.status != PENDING:
            return False
        return other.duplicate != STRONG or bool(_obstacle(other)) or precedence(first) < precedence(other)

    def _leave_out_clashes(self) -> None:
        merges = {row.pk: Merge(row, group.into) for group in self.groups.values() for row in group.rows}
        at_stake = clashing(list(merges.values()))
        for id, group in list(self.groups.items()):
            if any(row.pk in at_stake for row in group.rows):
                del self.groups[id]
                self.skipped[id] = CLASH

    def _strong(self, id: UUID) -> set[UUID]:
        return {other for other, level in self.candidates[id].items() if level == STRONG}

    def _read_candidates(self, ids: Collection[UUID]) -> None:
        found = Candidate.objects.filter(song__in=bulk.listed(ids)).order_by()
        for song, other, level in found.values_list("song", "other", "level"):
            self.candidates[song][other] = level

    def _read_rows(self, ids: Collection[UUID]) -> dict[UUID, ImportedKrithi]:
        rows = ImportedKrithi.objects.filter(pk__in=bulk.listed(ids)).select_related("source", "song_list")
        return {row.pk: row for row in rows.only(*NEEDED)}


def precedence(row: ImportedKrithi) -> tuple[Any, ...]:
    """The first copy becomes the krithi, so its values are the ones that stay."""
    authorities = -row.song_list.authority, -row.source.authority if row.source else 0
    return not row.names_settled, *authorities, not row.has_lyric, row.batch_id, row.url, row.pk


def _has_only_a_misspelt_raga(row: ImportedKrithi) -> bool:
    """Such a row is strong only by its page, or by a distinctive title and a raga that is spelled nearly alike."""
    if row.status != PENDING or row.rival_raga_ids or row.postponed:
        return False
    composer_is_settled = bool(row.composer_id) or NO_COMPOSER in row.name_blockers
    return composer_is_settled and has_only_unknown_names(row)


def _obstacle(row: ImportedKrithi) -> str:
    return why_skipped(row, with_candidates=False, joining=True) or (LEFT_FOR_LATER if row.postponed else "")
