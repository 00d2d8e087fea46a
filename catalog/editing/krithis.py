"""Edits one krithi, or the state of many."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from catalog.errors import Refusal
from catalog.fields import BY_NAME
from catalog.history.journal import Journal, acting
from catalog.history.long_actions import start_long_action
from catalog.history.versions import check_version
from catalog.lexicon import current_lexicon
from catalog.merging.sides import Side, krithi_sides
from catalog.merging.songs import Writes
from catalog.models import Action, Job, Krithi, Lyric
from catalog.models.krithis import Lyrics
from catalog.storage.transactions import write_transaction
from catalog.values import TermOrId, clean_lyrics, clean_ragas, clean_song


def edit_krithi(
    *,
    krithi_id: UUID,
    user: Any,
    values: Mapping[str, Any] | None = None,
    ragas: Iterable[TermOrId] | None = None,
    lyrics: Lyrics | None = None,
    expected: str | None = None,
) -> Action | None:
    """`ragas` and `lyrics` are the whole as it should be; None leaves them alone."""
    with write_transaction():
        side, lexicon = krithi_sides([krithi_id]).get(krithi_id), current_lexicon()
        if side is None:
            raise Refusal("That krithi is no longer in the catalogue: it was merged, or its approval was undone.")
        check_version(side.song, expected)
        writes = Writes()
        writes.update(side.song, _columns(side, clean_song(values or {}, lexicon)))
        if ragas is not None:
            writes.replace_ragas(side, clean_ragas(ragas, lexicon))
        with acting(user=user, verb="edit", summary=f"Edited “{side.song}”") as journal:
            if lyrics is not None:
                journal.delete(_correct_lyrics(side, clean_lyrics(lyrics), writes))
            writes.apply(journal)
        return journal.outcome


def set_state(*, krithis: QuerySet[Krithi], state: str, user: Any) -> Job:
    label = _state(state).label.lower()
    ids = sorted(set(krithis.order_by().values_list("pk", flat=True)))
    which = f"“{Krithi.with_redirects.get(pk=ids[0])}”" if len(ids) == 1 else "the chosen krithis"
    return start_long_action(
        handler=set_states,
        ids=ids,
        user=user,
        verb="publish" if state == Krithi.State.PUBLISHED else "set state",
        summary=f"Marked {which} as {label}",
        options={"state": str(state)},
    )


def set_states(ids: Collection[UUID], *, journal: Journal, state: str) -> dict[str, int]:
    """A job's handler."""
    krithis, label = Krithi.objects.filter(pk__in=ids).only("title", "state"), _state(state).label.lower()
    changing = [krithi for krithi in krithis if krithi.state != state]
    journal.update((krithi, {"state": state}) for krithi in changing)
    return {f"marked as {label}": len(changing), f"skipped: already {label}": len(krithis) - len(changing)}


def _state(state: str) -> Krithi.State:
    if state not in Krithi.State.values:
        raise Refusal(f"A krithi cannot be marked as “{state}”.")
    return Krithi.State(state)


def _columns(side: Side, values: dict[str, Any]) -> dict[str, Any]:
    if "composer" in values and not values["composer"]:
        raise Refusal("A krithi needs a composer.")
    if "state" in values:
        values["state"] = _state(values["state"]).value
    title = values.get("title", side.song.title)
    values["other_titles"] = [other for other in values.get("other_titles", side.song.other_titles) if other != title]
    return {BY_NAME[name].column if name in BY_NAME else name: value for name, value in values.items()}


def _correct_lyrics(side: Side, lyrics: Lyrics, writes: Writes) -> list[Lyric]:
    """Returns the readings to delete. Where the one shown goes, the next takes its place."""
    shown = side.shown
    for script, sections in lyrics.items():
        writes.place(shown.get(script) or Lyric(krithi_id=side.song.pk, script=script), {"sections": sections})
    gone = [reading for script, reading in shown.items() if script not in lyrics]
    for reading in gone:
        rest = [other for other in side.readings if other.script == reading.script and other is not reading]
        for number, other in enumerate(rest):
            writes.update(other, {"reading": number})
    return gone
