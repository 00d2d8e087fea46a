"""Makes changes and records them in the same breath, so that history misses no bulk write."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db import transaction

from catalog.errors import Refusal
from catalog.models import Action, Change, Journaled, Provenance, Term
from catalog.signals import catalog_changed, records_changed, songs_changed, vocabulary_changed
from catalog.storage import bulk
from catalog.storage.transactions import write_transaction

Values = Mapping[str, Any]
RELINKING_FIELDS = {"merged_into_id", "counterpart_id"}
NAMING_FIELDS = ("name", "text")
# No derived data depends on these.
INERT_FIELDS = {"state", "postponed"}
BULKY_FIELDS = {"meaning", "variants", "says"}
CHANGE_FIELDS = ["part", "subject", "label", "model", "object_id", "before", "after", "derived", "action"]

_open = threading.local()


class Journal:
    """Each method takes records of one model. Values are keyed by column: `composer_id`, not `composer`."""

    def __init__(self, action: Action, *, is_one_decision: bool) -> None:
        self._action = action
        self._is_one_decision = is_one_decision
        self._only_part: UUID | None = None
        self._parts: dict[UUID, UUID] = {}
        self._afterwards: list[Callable[[], object]] = []
        self._decided: set[UUID] = set()
        self._is_final = action.verb == Action.UNDO
        self._changes: list[tuple[Any, ...]] = []
        self._songs: set[UUID] = set()
        self._relinked: set[UUID] = set()
        self._names: set[str] = set()
        self._catalog_touched = False
        self._altered_krithis: set[UUID] = set()
        self._altered_terms: set[UUID] = set()

    @property
    def action(self) -> Action:
        """Saved on first use, so that doing nothing leaves no history."""
        if self._action.pk is None:
            self._action.save()
        return self._action

    @property
    def outcome(self) -> Action | None:
        """The action, unless nothing has changed."""
        return self.action if self._changes or self._action.pk else None

    def count_towards(self, parts: Mapping[UUID, UUID]) -> None:
        """Until the next flush, changes to these records or subjects belong to the decisions on those songs."""
        self._parts.update(parts)

    def as_one_decision(self) -> None:
        """The rest of this transaction's changes are undone together or not at all."""
        self._is_one_decision = True

    def create(self, records: Sequence[Journaled]) -> None:
        bulk.insert(records)
        for record in records:
            record._state.adding = False
            self.record(record, None, outline(record))

    def update(self, edits: Iterable[tuple[Journaled, Values]]) -> None:
        """Sets the values on each record, and writes those that differ."""
        by_fields: dict[tuple[str, ...], list[Journaled]] = defaultdict(list)
        for record, values in edits:
            after = {name: value for name, value in values.items() if getattr(record, name) != value}
            if after:
                before = {name: getattr(record, name) for name in after}
                for name, value in after.items():
                    setattr(record, name, value)
                self.record(record, before, after)
                by_fields[tuple(after)].append(record)
        for fields, records in by_fields.items():
            bulk.update(records, fields)

    def delete(self, records: Sequence[Journaled]) -> None:
        """Rows that would cascade are not recorded: delete those first."""
        remember = outline if self._is_final else snapshot
        for record in records:
            self.record(record, remember(record), None)
        for chunk in bulk.chunks(records):
            type(chunk[0])._base_manager.filter(pk__in=[record.pk for record in chunk]).delete()

    def record(self, record: Journaled, before: Values | None, after: Values | None, *, derived: bool = False) -> None:
        """Notes a change that the caller has written itself."""
        model = record._meta.concrete_model
        assert model is not None
        final = derived or self._is_final
        change = (record.subject_id, record.history_label, model._meta.label_lower, record.pk, before, after, final)
        self._changes.append((self._part_of(record), *change))
        if not record.in_vocabulary and model._meta.app_label == "catalog":
            self._altered_krithis.add(record.subject_id)
        elif model is Term and before and after and {"name", "merged_into_id"} & after.keys():
            self._altered_terms.add(record.pk)
        if derived:
            return
        if not final:
            self._decided.add(record.subject_id)
        self._catalog_touched |= model._meta.app_label == "catalog"
        if not record.in_vocabulary:
            if not (before and after and after.keys() <= INERT_FIELDS):
                self._songs.add(record.subject_id)
            if before and after and model is Provenance and "krithi_id" in before:
                self._songs.add(before["krithi_id"])  # the krithi that the listing has left
            return
        self._names.update([str(record), *(before[field] for field in NAMING_FIELDS if before and field in before)])
        if before and after and RELINKING_FIELDS & after.keys():
            self._relinked.add(record.subject_id)
            self._relinked.update(filter(None, [before.get("merged_into_id")]))

    @contextmanager
    def irreversible(self) -> Iterator[None]:
        """For changes that only complete a record: they cannot be undone, and stand in the way of no undo."""
        was, self._is_final = self._is_final, True
        yield
        self._is_final = was

    def mark_unchanged(self, songs: Iterable[UUID]) -> None:
        """Says that these songs' titles, names and lyrics are as they were, so that their derived data stands."""
        self._songs.difference_update(songs)

    def mark_changed(self, krithis: Collection[UUID]) -> None:
        """Says that these krithis' listings have changed, so that what derives from them must follow."""
        self._songs.update(krithis)

    def afterwards(self, step: Callable[[], object]) -> None:
        """Runs `step` in the next flush, once the vocabulary is up to date."""
        self._afterwards.append(step)

    def flush(self) -> None:
        """Brings derived data up to date and writes the history. Leaving the `with` block does this."""
        decided, self._decided = self._decided, set()
        _hold_off_from_undo(decided)
        if self._names:
            relinked, names, self._relinked, self._names = self._relinked, self._names, set(), set()
            # Relinking an entry changes the meaning of names that the journal has not seen.
            vocabulary_changed.send(sender=Journal, relinked=relinked, names=None if relinked else names)
        while self._afterwards:
            self._afterwards.pop()()
        songs, self._songs = sorted(self._songs), set()
        for ids in bulk.chunks(songs, 2 * bulk.CHUNK):
            songs_changed.send(sender=Journal, ids=ids)
        krithis, terms = self._altered_krithis.union(songs), self._altered_terms
        self._altered_krithis, self._altered_terms = set(), set()
        if krithis or terms:
            records_changed.send(sender=Journal, krithis=krithis, terms=terms)
        action = self._action
        if self._catalog_touched > action.touched_catalog or bool(decided) > action.reversible:
            action.touched_catalog |= self._catalog_touched
            action.reversible |= bool(decided)
            action.save(update_fields=["touched_catalog", "reversible"] if action.pk else None)
        changes, self._changes, self._parts = self._changes, [], {}
        bulk.insert_values(Change, CHANGE_FIELDS, [(*change, self.action.pk) for change in changes])

    def _part_of(self, record: Journaled) -> UUID:
        subject = record.subject_id
        if self._is_one_decision:
            self._only_part = self._only_part or subject
            return self._only_part
        return self._parts.get(record.pk) or self._parts.get(subject, subject) if self._parts else subject


def _hold_off_from_undo(subjects: set[UUID]) -> None:
    """A large undo takes many transactions, and is exact only if nothing changes what it has still to restore."""
    for chunk in bulk.chunks(subjects, 2000):
        waiting = Change.objects.filter(subject__in=chunk, undone=False, derived=False)
        for change in waiting.exclude(action__undone_by=None).select_related("action__undone_by")[:1]:
            if change.action.is_being_undone:
                raise Refusal(f"“{change.action}” is being undone. Try again when that has finished.")


def snapshot(record: Journaled) -> dict[str, Any]:
    return {field.attname: getattr(record, field.attname) for field in record._meta.concrete_fields}


def outline(record: Journaled) -> dict[str, Any]:
    """Enough to say what a record is. One that never has to be made again needs no more in the history."""
    values = snapshot(record)
    return {name: value for name, value in values.items() if value and name != "id" and name not in BULKY_FIELDS}


@contextmanager
def acting(*, user: Any, verb: str, summary: str) -> Iterator[Journal]:
    """One whole action in one transaction. Inside another action, it becomes part of that one."""
    if outer := getattr(_open, "journal", None):
        yield outer
        return
    action = Action(user=user, verb=verb, summary=summary)
    with write_transaction():
        with continuing(action, is_one_decision=True) as journal:
            yield journal
        announce(action)


@contextmanager
def continuing(action: Action, *, is_one_decision: bool = False) -> Iterator[Journal]:
    """One transaction's share of an action that takes many; `announce` it after the last."""
    with write_transaction():
        outer = getattr(_open, "journal", None)
        journal = _open.journal = Journal(action, is_one_decision=is_one_decision)
        try:
            yield journal
            journal.flush()
        finally:
            _open.journal = outer


def announce(action: Action) -> None:
    if action.touched_catalog:
        transaction.on_commit(lambda: catalog_changed.send_robust(sender=Action, action=action))
