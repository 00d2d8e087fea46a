"""Remarks that lists put after a raga's name: its melakarta, the tala, the form, or the state of a recording."""

import re

from catalog.matching.sounds import plain_words, sound_key
from catalog.matching.talas import read_tala

_MELAKARTA = "mela melam melakarta melakartha melakartam thaat janya janyam janyaragam"
_JANYA = frozenset(map(sound_key, ["janya", "janyam", "janyaragam"]))
_MELAKARTA_WORDS = frozenset(map(sound_key, f"{_MELAKARTA} raga ragam no number of".split()))
# Only known words count, since any other may be a raga ("ends in Kapi") or change its meaning ("Hindustani").
_REMARKS = """
    alapana alapanai alap tanam pallavi anupallavi charanam neraval niraval swaram swarams swara swaras
    kalpanaswaram tani avartanam rtp kriti krithi kirtana kirtanam varnam swarajati padam javali tillana
    viruttam virutham slokam sloka bhajan mangalam tiruppugazh ashtapadi main submain tala talam
    incomplete complete partial partly part parts portion fragment excerpt clip clipped cut truncated missing
    start starts starting begins beginning initial first second last end ends ending middle midway abrupt abruptly
    continued contd short brief long detailed elaborate slow fast speed variation variations only
    track tracks side tape audio video recording recorded live radio concert version quality poor noise noisy
    hiss distortion chatter background vocal violin veena flute mridangam solo instrumental
    a an the in from by with without at to is some lots
"""
_WORDS = _MELAKARTA_WORDS | frozenset(map(sound_key, _REMARKS.split()))
_NUMBER = re.compile(r"(\d{1,4})(?:st|nd|rd|th)?")
_BRACKETS = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)")


def is_remark(part: str) -> bool:
    """Whether a part of a cell, other than the first, names no raga."""
    words = plain_words(part)
    if all(_NUMBER.fullmatch(word) or sound_key(word) in _WORDS for word in words):
        return bool(words)
    return read_tala(part) is not None


def melakarta_in(remark: str) -> int | None:
    """The number in "15" or "28th melakarta", but not that in "2 tracks"."""
    words = [word for word in plain_words(remark) if sound_key(word) not in _MELAKARTA_WORDS]
    number = _NUMBER.fullmatch(words[0]) if len(words) == 1 else None
    return int(number[1]) if number else None


def without_parents(text: str) -> str:
    """Cuts a bracket such as "(28th mela (Harikambhoji) janya)" down to its number: its raga is not the song's."""

    def shortened(brackets: re.Match[str]) -> str:
        words = plain_words(brackets[1])
        if _JANYA.isdisjoint(map(sound_key, words)):
            return brackets[0]
        return f"({' '.join(filter(_NUMBER.fullmatch, words))} janya)"

    return _BRACKETS.sub(shortened, text) if "(" in text else text
