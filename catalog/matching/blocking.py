"""Which songs are worth comparing: those whose keys meet.

Most keys meet themselves. Some blocks would be large, so every song offers their keys, and only a song that lacks its
raga, composer or title holds the keys that seek them. Complete songs never meet in those blocks.
"""

from collections.abc import Iterator
from hashlib import blake2b
from zlib import crc32

from catalog.matching.comparing import TELLING_OPENING, TELLING_OPENING_IN_OTHER_RAGA
from catalog.matching.forms import RAGAMALIKA
from catalog.matching.lyrics import phrases
from catalog.matching.profiles import Profile
from catalog.matching.titles import consonants, stem

MOST_RAGAS = 3
_FIRST_LETTERS = 4
_PLAIN, _OFFERS, _SEEKS = 0, 1, 2


def blocking_keys(song: Profile) -> set[int]:
    """Keys fit a signed 64-bit column. Those of one composer and raga are close, and so share pages of an index."""
    composer = song.composer or song.composer_spelling
    ragas = _ragas(song)
    keys = {_key("page", page) for page in song.pages}
    if song.lyric:
        keys.update(_key(phrase, "lyric") for phrase in phrases(song.lyric))
    for opening in map(stem, song.openings + song.subtitles):
        broad = opening[:TELLING_OPENING]
        if composer:
            keys.add(_key(composer + broad, opening[:TELLING_OPENING_IN_OTHER_RAGA]))
            keys.update(_broad_keys(composer + broad, seeking=not song.families))
        for raga in ragas:
            keys.add(_key(raga + broad, ""))
            keys.update(_broad_keys(raga + consonants(opening)[:3], seeking=not song.composer))
            keys.update(_key(composer + raga, part) for part in _parts(opening, song.numbering) if composer)
    for raga in ragas:
        for later in song.second_words:
            if composer and len(later) >= _FIRST_LETTERS:
                keys.add(_key(composer + raga, f"^{later[:_FIRST_LETTERS]}"))
            elif len(later) >= TELLING_OPENING:
                keys.add(_key(raga + later[:TELLING_OPENING], ""))
        if song.form:
            keys.update(_broad_keys(raga + song.form, seeking=not (song.titles or composer)))
            if composer:
                keys.update(_broad_keys(composer + raga + song.form, seeking=not song.titles))
    return keys


def partner(key: int) -> int:
    """The key that this one meets."""
    return key if key & 3 == _PLAIN else key ^ 3


def digest(data: bytes) -> int:
    """A positive number for a 64-bit column."""
    return int.from_bytes(blake2b(data, digest_size=8).digest()) >> 1


def _ragas(song: Profile) -> tuple[str, ...]:
    if song.ragamalika:
        return (RAGAMALIKA, *song.families[:1])
    return song.families[:MOST_RAGAS] or (song.raga_spelling,)


def _parts(opening: str, numbering: str) -> Iterator[str]:
    """Within one composer and raga, a slip in any one sound leaves one of these whole."""
    yield f"{opening} {numbering}"  # Copies meet even when every other block of theirs is crowded.
    yield f"^{opening[:_FIRST_LETTERS]}"
    skeleton = consonants(opening)
    for start in range(min(3, len(skeleton) - 3)):
        yield skeleton[start : start + 4]


def _broad_keys(group: str, *, seeking: bool) -> tuple[int, ...]:
    key = _key(group, "")
    return (key | _OFFERS, key | _SEEKS) if seeking else (key | _OFFERS,)


def _key(group: str, part: str) -> int:
    # Keys that collide cost one needless comparison, so a quick checksum will do.
    return crc32(group.encode()) << 31 | crc32(part.encode()) >> 3 << 2
