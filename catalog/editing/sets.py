"""Makes and changes ordered sets."""

from typing import Any
from uuid import UUID

from catalog.errors import Refusal
from catalog.history.journal import acting
from catalog.models import Action, Krithi, KrithiSet
from catalog.storage.transactions import write_transaction
from catalog.values import clean_name, clean_text

MOST_MEMBERS = 500
STEPS = {"up": -1, "down": 1}


def create_set(*, name: str, description: str = "", user: Any) -> tuple[KrithiSet, Action | None]:
    with write_transaction():
        made = KrithiSet(**_cleaned(None, name, description))
        with acting(user=user, verb="add", summary=f"Added the set “{made}”") as journal:
            journal.create([made])
        return made, journal.outcome


def describe_set(*, set_id: UUID, name: str, description: str, user: Any, seen: dict[str, str]) -> Action | None:
    """`seen` are the name and description that the curator started from. Only what they changed is written."""
    with write_transaction():
        it = _set(set_id)
        typed = {
            field: text for field, text in _cleaned(set_id, name, description).items() if text != _lines(seen[field])
        }
        for field, text in typed.items():
            if getattr(it, field) not in (text, _lines(seen[field])):
                now = getattr(it, field)
                raise Refusal(f"A colleague has changed the {field} to “{now}”. Save again to replace it with yours.")
        return _change(it, typed, user, f"Edited the set “{it}”")


def change_member(*, set_id: UUID, krithi_id: UUID, how: str, user: Any) -> Action | None:
    """`how` is add, remove, up or down. It applies to the set as it now is, so that two curators' steps both count."""
    with write_transaction():
        it, id = _set(set_id), str(krithi_id)
        members, krithi = list(it.members), Krithi.with_redirects.filter(pk=krithi_id).first()
        title = f"“{krithi}”" if krithi else "a krithi"
        if how == "add":
            _check_addition(it, krithi)
            return _change(it, {"members": [*members, id]}, user, f"Added {title} to the set “{it}”")
        if id not in members:
            raise Refusal(f"The set no longer has {title}.")
        place = members.index(id)
        members.remove(id)
        if how not in STEPS:
            return _change(it, {"members": members}, user, f"Removed {title} from the set “{it}”")
        members.insert(max(place + STEPS[how], 0), id)
        return _change(it, {"members": members}, user, f"Moved {title} {how} in the set “{it}”")


def delete_set(*, set_id: UUID, user: Any) -> Action | None:
    with write_transaction():
        it = _set(set_id)
        with acting(user=user, verb="delete", summary=f"Deleted the set “{it}”") as journal:
            journal.delete([it])
        return journal.outcome


def _set(id: UUID) -> KrithiSet:
    if found := KrithiSet.objects.filter(pk=id).first():
        return found
    raise Refusal("That set has been deleted.")


def _lines(text: str) -> str:
    return text.replace("\r\n", "\n")


def _cleaned(id: UUID | None, name: str, description: str) -> dict[str, str]:
    if not (name := clean_name(name)):
        raise Refusal("A set needs a name.")
    if name.casefold() in map(
        str.casefold, KrithiSet.objects.exclude(pk__in=[id] if id else []).values_list("name", flat=True)
    ):
        raise Refusal(f"There is a set called “{name}” already.")
    return {"name": name, "description": _lines(clean_text(description, "description"))}


def _check_addition(it: KrithiSet, krithi: Krithi | None) -> None:
    if krithi is None or krithi.merged_into_id:
        raise Refusal("That krithi is no longer in the catalogue: it was merged, or its approval was undone.")
    if str(krithi.pk) in it.members or Krithi.with_redirects.filter(pk__in=it.members, merged_into=krithi).exists():
        raise Refusal(f"“{krithi}” is in the set already.")
    if len(it.members) >= MOST_MEMBERS:
        raise Refusal(f"A set can have at most {MOST_MEMBERS} krithis.")


def _change(it: KrithiSet, values: dict[str, Any], user: Any, summary: str) -> Action | None:
    with acting(user=user, verb="edit", summary=summary) as journal:
        journal.update([(it, values)])
    return journal.outcome
