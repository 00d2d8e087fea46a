"""Takes a song that a curator typed in through the stages at once, and into the catalogue."""

from collections.abc import Collection, Mapping
from typing import Any
from uuid import UUID

from catalog.fields import FIELDS, RAGAS
from catalog.history.journal import acting
from catalog.lexicon import current_lexicon
from catalog.models import Action
from catalog.models.krithis import Lyrics
from catalog.storage.transactions import write_transaction
from catalog.values import clean_lyrics, clean_song, clean_text
from imports import duplicates
from imports.models import Candidate, ImportedKrithi, Stage, Task
from imports.naming import resolving
from imports.review import approving, merging
from imports.review.blockers import blockers
from imports.review.correcting import correct
from imports.review.deciding import tell_apart
from imports.review.versions import check_undecided, find_row
from imports.stages.by_hand import add_listing
from imports.work import queue


def add_krithi(
    *,
    values: Mapping[str, Any],
    lyrics: Lyrics,
    meaning: str = "",
    reference: str = "",
    same_as: UUID | None = None,
    differs_from: Collection[UUID] = (),
    user: Any,
) -> tuple[ImportedKrithi, Action | None]:
    """`values` are a form's. The row stays pending if it raises a question that the curator has not answered."""
    with write_transaction():
        row = add_listing(
            listed=_in_words(values),
            lyrics=clean_lyrics(lyrics),
            meaning=meaning,
            reference=clean_text(reference, "reference"),
            user=user,
        )
        check_undecided(row)
        _pass_stages(row.pk)
        with acting(user=user, verb="add", summary=f"Added “{row}” by hand") as journal:
            # A name can mean another raga for this composer than the one that was picked.
            correct(row_id=row.pk, user=user, values={RAGAS.name: values[RAGAS.name]})
            journal.flush()
            if same_as:
                merging.merge(row_id=row.pk, into_id=same_as, user=user)
            else:
                offered = Candidate.objects.filter(song=row.pk, other__in=differs_from)
                tell_apart(row.pk, list(offered.values_list("other", flat=True)), journal)
                journal.flush()
                if not blockers(find_row(row.pk)):
                    approving.approve(row_id=row.pk, user=user)
        return find_row(row.pk), journal.outcome


def _in_words(values: Mapping[str, Any]) -> dict[str, Any]:
    lexicon = current_lexicon()
    listed = clean_song(values, lexicon)
    for field in (field for field in FIELDS if field.kind and listed.get(field.name)):
        chosen = listed[field.name]
        listed[field.name] = _raga_cell(list(map(lexicon.name, chosen))) if field is RAGAS else lexicon.name(chosen)
    return listed


def _raga_cell(names: list[str]) -> list[str]:
    return names if len(names) == 1 else [f"Ragamalika: {', '.join(names)}"]


def _pass_stages(row_id: UUID) -> None:
    for stage, plan in ((Stage.RESOLVE, resolving.plan), (Stage.DUPLICATES, duplicates.plan)):
        plan([row_id]).write()
        tasks = Task.objects.filter(row=row_id, stage=stage, status__in=Task.WAITING)
        queue.settle(dict.fromkeys(tasks, queue.SUCCEEDED))
