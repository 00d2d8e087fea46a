"""How alike two lyrics are. Only consonants are compared, since scripts and listers agree on little else."""

from collections.abc import Iterator, Sequence

from catalog.matching.sounds import loose_key
from catalog.matching.titles import consonants

LONGEST_LYRIC = 1500  # characters that are read
# Lengths are in consonants.
_TELLING_LYRIC = 30
_RUN = 6
_PHRASE = 10
_KEYED_SECTIONS = 4
_NO_DIGITS = str.maketrans("", "", "0123456789")


def lyric_key(sections: Sequence[str]) -> str:
    """Each section's consonants, with a space between sections; nothing for a lyric too short to tell a song by."""
    keys, room = [], LONGEST_LYRIC
    for text in sections:
        if room > 0:
            keys.append(consonants(loose_key(text[:room])).translate(_NO_DIGITS))
        room -= len(text)
    key = " ".join(filter(None, keys))
    return key if len(_runs(key, _RUN)) >= _TELLING_LYRIC else ""


def shared_part(key: str, other: str) -> float:
    """How much of the shorter lyric is in the longer, from 0 to 1. Sources leave out whole sections."""
    runs, others = _runs(key, _RUN), _runs(other, _RUN)
    return len(runs & others) / min(len(runs), len(others))


def only_refrain_agrees(key: str, other: str) -> bool:
    """Whether each lyric goes on from its first section with words that the other lacks."""
    for own, whole in ((key, other), (other, key)):
        verses = _runs(own.partition(" ")[2], _RUN)
        if len(verses) < _RUN or len(verses & _runs(whole, _RUN)) >= 0.2 * len(verses):
            return False
    return True


def phrases(key: str) -> Iterator[str]:
    """A few phrases, of which another copy of the lyric very likely yields one, even if it is cut or divided."""
    yield from (section[:_PHRASE] for section in key.split()[:_KEYED_SECTIONS] if len(section) >= _PHRASE)
    if runs := _runs(key, _PHRASE):
        yield from (min(runs), max(runs))


def _runs(key: str, length: int) -> set[str]:
    key = key.replace(" ", "")
    return {key[start : start + length] for start in range(len(key) - length + 1)}
