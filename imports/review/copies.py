"""What a bulk merge may do with each copy of a song: join a krithi, or become the krithi that the others join."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple
from uuid import UUID

from catalog.models import Krithi
from catalog.storage import bulk
from imports.models import Candidate, ImportedKrithi
from imports.review.blockers import CLASH, why_skipped
from imports.review.merging import Merge, clashing

STRONG = ImportedKrithi.Duplicate.STRONG
NOT_STRONG = "skipped: no strong match"
DOUBTFUL = "skipped: more than one song may be the same"
COPY_BLOCKED = "skipped: its copy has a blocker, or is left for later"
NOT_APPROVED = "skipped: names no composer, and its song is not approved yet"
LEFT_FOR_LATER = "skipped: left for later"
NEEDED = (
    *("title", "status", "krithi", "postponed", "awaiting", "names_settled", "name_blockers", "warnings", "duplicate"),
    *("composer", "has_lyric", "batch", "url", "source__authority", "song_list__authority"),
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
        self._krithis = set(Krithi.objects.filter(pk__in=bulk.listed(strong)).values_list("pk", flat=True))
        self._read_candidates(strong - self._krithis - set(ids))
        self.rows = self._read_rows({*ids, *(strong - self._krithis)})

        self.groups: dict[UUID, Group] = {}
        self.skipped: dict[UUID, str] = {}
        for id in (id for id in ids if id in self.rows):
            if isinstance(plan := self.groups.get(id) or self._plan(self.rows[id]), str):
                self.skipped[id] = plan
            else:
                self.groups |= dict.fromkeys([id, *(row.pk for row in plan.rows)], plan)
        self._leave_out_clashes(ids)

    def _plan(self, row: ImportedKrithi) -> Group | str:
        if reason := _obstacle(row):
            return reason
        if not (strong := self._strong(row.pk)):
            return NOT_STRONG
        if krithis := strong & self._krithis:
            return Group(krithis.pop(), [row]) if len(krithis) == 1 else DOUBTFUL
        if not row.composer_id:
            return NOT_APPROVED
        members = {row.pk, *strong}
        # One of them has to be approved, so every pair must be strong, and none may have another question open.
        if any(self.candidates[id] != dict.fromkeys(members - {id}, STRONG) for id in members):
            return DOUBTFUL
        free = sorted((self.rows[id] for id in members if not _obstacle(self.rows[id])), key=precedence)
        if len(free) < 2 or why_skipped(free[0], with_candidates=False):
            return COPY_BLOCKED
        return Group(free[0].pk, free[1:], free[0])

    def _leave_out_clashes(self, ids: Collection[UUID]) -> None:
        merges = {row.pk: Merge(row, group.into) for group in self.groups.values() for row in group.rows}
        at_stake = clashing(list(merges.values()))
        for id, group in list(self.groups.items()):
            if any(row.pk in at_stake for row in group.rows):
                del self.groups[id]
                self.skipped |= {id: CLASH} if id in ids else {}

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


def _obstacle(row: ImportedKrithi) -> str:
    return why_skipped(row, with_candidates=False, joining=True) or (LEFT_FOR_LATER if row.postponed else "")
