"""Scales as curators write them, and those of the 72 melakartas, which follow from their numbers."""

import re
import unicodedata

# A dot or an apostrophe marks the octave. The number that says which R, G, M, D or N it is may be left out.
_NOTE = re.compile(r"(S|P|[RGDN][123]?|M[12]?)([.']?)")
_BETWEEN_NOTES = re.compile(r"[\s,-]*")
_FEWEST_NOTES = 3
_PAIRS = ((1, 1), (1, 2), (1, 3), (2, 2), (2, 3), (3, 3))


def melakarta_notes(number: int) -> tuple[str, ...]:
    """The seven notes, rising. The half gives M, the group of six gives R and G, and the place in it D and N."""
    half, rest = divmod(number - 1, 36)
    (ri, ga), (dha, ni) = _PAIRS[rest // 6], _PAIRS[rest % 6]
    return ("S", f"R{ri}", f"G{ga}", f"M{half + 1}", "P", f"D{dha}", f"N{ni}")


def melakarta_scale(number: int) -> tuple[str, str]:
    """The arohana and the avarohana."""
    notes = [*melakarta_notes(number), "S"]
    return " ".join(notes), " ".join(reversed(notes))


def read_scale(text: str) -> str | None:
    """The notes in capitals, a space apart; None if the text is anything else."""
    text = unicodedata.normalize("NFKC", text).upper().replace("’", "'")
    notes = [note[0] for note in _NOTE.finditer(text)]
    is_scale = len(notes) >= _FEWEST_NOTES and _BETWEEN_NOTES.fullmatch(_NOTE.sub(" ", text))
    return " ".join(notes) if is_scale else None


def notes_outside(scale: str, melakarta: int) -> list[str]:
    notes = dict.fromkeys(note for note, _ in _NOTE.findall(scale) if len(note) == 2)
    return [note for note in notes if note not in melakarta_notes(melakarta)]
