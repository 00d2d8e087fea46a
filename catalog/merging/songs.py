"""Compares two songs, and folds one into a krithi: blanks are filled, and titles, listings and readings all stay."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from catalog.choosing.rule import Offer, choose, needs_a_person
from catalog.choosing.sides import Side, is_dismissed, rival_offers
from catalog.choosing.values import BLANK, agrees, dismissals, words
from catalog.choosing.writes import Writes, readings_in
from catalog.fields import FIELDS, LYRICS, TITLE, Field
from catalog.history.journal import Journal
from catalog.history.versions import fingerprint
from catalog.lexicon import Lexicon, current_lexicon
from catalog.merging.preview import KEPT, OTHER, Choices, FieldChoice, Preview, taken_from_other
from catalog.models import Lyric, Song

NOTHING = Offer(BLANK)
LEFT_EMPTY = "Left empty"
Rivals = Mapping[tuple[UUID, Field], list[Offer]]


def preview_songs(kept: Side, other: Side) -> Preview:
    fields = list(_compare(kept, other, rival_offers([kept.song.pk]), current_lexicon()).values())
    notes = []
    if len(titles := _titles(kept.song, other.song)) > 1:
        notes.append(f"Every title is kept: {', '.join(f'“{title}”' for title in titles)}.")
    listings = len(kept.pages) + len(other.pages)
    notes.append(f"The krithi will have {'both' if listings == 2 else f'all {listings}'} listings.")
    differing = [field for field in fields if field.outcome == "conflict"]
    if both := [script.title() for script, it in LYRICS.items() if any(f.name == it.name for f in differing)]:
        notes.append(f"Both readings of the lyric are kept in {', '.join(both)}.")
    if clashing := clashes(kept, other):
        notes.append(f"A curator’s choice is at stake: {', '.join(field.label.lower() for field in clashing)}.")
    if any(field.name != TITLE.name for field in differing):
        notes.append("Another value that a source gives is kept as a disagreement, unless you replace it here.")
    return Preview(kept.song.title, other.song.title, fingerprint(kept.version, other.version), fields, notes)


def clashes(kept: Side, other: Side) -> list[Field]:
    """The fields that only a person can settle."""
    ours = kept.offers()
    return [field for field, theirs in other.offers().items() if needs_a_person(ours.get(field, NOTHING), theirs)]


def absorb(merges: Sequence[tuple[Side, Side, Choices]], journal: Journal) -> None:
    """Each is a krithi, the song that joins it, and the curator's choices. No krithi may come twice."""
    lexicon, writes, rivals = current_lexicon(), Writes(), rival_offers([kept.song.pk for kept, _, _ in merges])
    for kept, other, choices in merges:
        compared, ours, theirs = _compare(kept, other, rivals, lexicon), kept.values, other.values
        taken = taken_from_other(compared.values(), choices)
        for field, comparison in compared.items():
            old, new, is_taken = ours.get(field, BLANK), theirs.get(field, BLANK), field.name in taken
            if field.script:
                _join_readings(kept, other, field.script, writes, is_taken=is_taken)
            elif field is TITLE:
                writes.set_titles(kept, (new if is_taken else old).text, _titles(kept.song, other.song))
            elif is_taken:
                writes.set_value(kept, field, new)
            if is_taken and comparison.outcome == "conflict":
                # Another attribution is worth keeping in sight, whichever is chosen.
                writes.decide(kept, field, {} if field.kind == "composer" else dismissals(old, new, lexicon))
        writes.add_choices(kept, other.choices)
        last = max((page.position for page in kept.pages), default=-1)
        for position, page in enumerate(other.pages, last + 1):
            writes.place(page, {"krithi_id": kept.song.pk, "position": position})
    writes.apply(journal)


def _join_readings(kept: Side, other: Side, script: str, writes: Writes, *, is_taken: bool) -> None:
    own = readings_in(kept, script)
    offered = [
        next((it for it in own if it.sections == reading.sections), Lyric(url=reading.url, sections=reading.sections))
        for reading in readings_in(other, script)
    ]
    first = offered if is_taken else own
    # A script that is left empty shows no other reading either.
    writes.set_readings(kept, script, [*first[:1], *own, *offered] if first else [])


def _compare(kept: Side, other: Side, rivals: Rivals, lexicon: Lexicon) -> dict[Field, FieldChoice]:
    own, offered, compared = kept.offers(), other.offers(), {}
    for field in (field for field in (*FIELDS, *LYRICS.values()) if field in own or field in offered):
        ours, theirs = own.get(field, NOTHING), offered.get(field, NOTHING)
        texts = [words(offer.value, lexicon) for offer in (ours, theirs)]
        if ours.value.is_exactly(theirs.value):
            outcome, proposed = "same", KEPT
        elif theirs is NOTHING:
            outcome, proposed = "kept", KEPT
        else:
            is_turned_down = not theirs.is_chosen and is_dismissed(field, theirs.value, kept.choices, lexicon)
            value = choose(ours, [] if is_turned_down else [theirs, *rivals.get((kept.song.pk, field), [])], lexicon)
            is_theirs = value is theirs.value or (value is not ours.value and agrees(value, theirs.value, lexicon))
            outcome, proposed = "filled" if is_theirs and not ours.value else "conflict", OTHER if is_theirs else KEPT
            texts = [text or LEFT_EMPTY for text in texts] if outcome == "conflict" else texts
        compared[field] = FieldChoice(field.name, field.label, texts[0], texts[1], outcome, proposed)
    return compared


def _titles(*songs: Song) -> list[str]:
    return list(dict.fromkeys(title for song in songs for title in (song.title, *song.other_titles)))
