"""What a later manifest or a changed page says about a decided row waits here for a curator."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any
from uuid import UUID

from catalog.errors import Refusal
from catalog.history.journal import Journal, acting
from catalog.merging.songs import Writes
from catalog.models import Action
from catalog.storage import bulk
from catalog.storage.transactions import write_transaction
from imports.models import ImportedKrithi, Proposal
from imports.review.blockers import ALREADY_DECIDED
from imports.review.revisions import Difference, revisions

Status = Proposal.Status


def propose(origin: str, proposed: Mapping[ImportedKrithi, Mapping[str, Any]]) -> int:
    """Counts the new proposals. One that is open or was dismissed is not made again."""
    wanted = {
        row.pk: bulk.as_stored(_news(row, values))
        for row, values in proposed.items()
        if row.status != ImportedKrithi.Status.REJECTED
    }
    with write_transaction():
        earlier = defaultdict(list)
        for proposal in Proposal.objects.filter(row__in=wanted, origin=origin).exclude(status=Status.ACCEPTED):
            earlier[proposal.row_id].append(proposal)
        new = {row: values for row, values in wanted.items() if all(values != it.values for it in earlier[row])}
        if origin == "page":
            # A page has one present state, so what it said in between is no longer on offer.
            outdated = [
                it.pk for row in wanted for it in earlier[row] if it.status == Status.OPEN and it.values != wanted[row]
            ]
            Proposal.objects.filter(pk__in=outdated).delete()
        bulk.insert([Proposal(row_id=row, origin=origin, values=values) for row, values in new.items()])
    return len(new)


def describe(proposals: Iterable[Proposal]) -> dict[UUID, list[Difference]]:
    return {id: revision.differences() for id, revision in revisions(list(proposals)).items()}


def accept(*, proposal_id: UUID, user: Any, overwrite: bool = False) -> Action | None:
    """With `overwrite`, the proposal also replaces values that a curator chose."""
    with write_transaction():
        proposal = _find(proposal_id, unless=Status.ACCEPTED)
        if proposal is None:
            return None
        if obstacles := revisions([proposal])[proposal.pk].obstacles(overwrite=overwrite):
            raise Refusal(
                f"This change cannot be accepted as it is. {' '.join(obstacles)} "
                "Add the name to the vocabulary first, or edit the krithi and dismiss the change."
            )
        with acting(user=user, verb="accept", summary=f"Accepted a change to “{proposal.row}”") as journal:
            accept_many([proposal_id], journal=journal, overwrite=overwrite, seen=True)
        return journal.outcome


def dismiss(*, proposal_id: UUID, user: Any) -> Action | None:
    with write_transaction():
        proposal = _find(proposal_id, unless=Status.DISMISSED)
        if proposal is None:
            return None
        with acting(user=user, verb="dismiss", summary=f"Dismissed a change to “{proposal.row}”") as journal:
            dismiss_many([proposal_id], journal=journal)
        return journal.outcome


def accept_many(
    ids: Collection[UUID], *, journal: Journal, overwrite: bool = False, seen: bool = False
) -> Counter[str]:
    """A job's handler. Proposals for one song take turns, oldest first. One with doubts must be `seen` by itself."""
    waiting = _open(ids)
    outcomes = Counter({ALREADY_DECIDED: len(ids) - len(waiting)})
    while waiting:
        turn = {proposal.row.krithi_id or proposal.row_id: proposal for proposal in reversed(waiting)}
        journal.count_towards({song: proposal.row_id for song, proposal in turn.items()})
        writes, revised = Writes(), revisions(list(turn.values()))
        for proposal in turn.values():
            if revised[proposal.pk].doubts and not seen:
                outcomes["skipped: the page may be another song’s"] += 1
            elif revised[proposal.pk].obstacles(overwrite=overwrite):
                outcomes["skipped: the composer or raga needs a decision"] += 1
            else:
                revised[proposal.pk].write(writes, overwrite=overwrite)
                writes.update(proposal, {"status": Status.ACCEPTED.value})
                outcomes["accepted"] += 1
        writes.apply(journal)
        journal.flush()
        waiting = [proposal for proposal in waiting if proposal.pk not in revised]
    return +outcomes


def dismiss_many(ids: Collection[UUID], *, journal: Journal) -> Counter[str]:
    """A job's handler."""
    proposals = _open(ids)
    journal.update((proposal, {"status": Status.DISMISSED.value}) for proposal in proposals)
    journal.mark_unchanged(proposal.row_id for proposal in proposals)
    return +Counter({"dismissed": len(proposals), ALREADY_DECIDED: len(ids) - len(proposals)})


def _news(row: ImportedKrithi, values: Mapping[str, Any]) -> Mapping[str, Any]:
    """Only the cells that differ, so that proposals from two manifests can both be accepted."""
    if "listed" not in values:
        return values
    return {"listed": {name: cell for name, cell in values["listed"].items() if cell != row.listed.get(name)}}


def _open(ids: Collection[UUID]) -> list[Proposal]:
    """Oldest first. As a filter, the status would tempt SQLite to walk through every open proposal."""
    found = Proposal.objects.filter(pk__in=ids).select_related("row").order_by("created_at", "pk")
    return [proposal for proposal in found if proposal.status == Status.OPEN]


def _find(proposal_id: UUID, *, unless: str) -> Proposal | None:
    proposal = Proposal.objects.filter(pk=proposal_id).select_related("row").first()
    if proposal is None:
        raise Refusal("That change is no longer proposed: its page has changed again, or its row was deleted.")
    if proposal.status not in (Status.OPEN, unless):
        raise Refusal(f"That change has already been {proposal.status}. Undo that first to decide otherwise.")
    return proposal if proposal.status == Status.OPEN else None
