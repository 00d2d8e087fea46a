"""Keys under which spellings of the same sounds meet, from the most exact to the loosest.

Each key is lower-case ASCII letters and digits, without spaces.
"""

import re

from catalog.matching.scripts import romanise

__all__ = ["level_nasals", "loose_key", "plain_words", "romanise", "sound_key", "spelling_key", "undouble", "unvoice"]

_CONSONANT = "[b-df-hj-np-tv-z]"
_APOSTROPHE = re.compile("['`’‘ʼ]")
_WORD = re.compile("[a-z0-9]+")
# These match what is to go, since deleting is several times quicker than filling in a template.
_REPEATED_VOWEL = re.compile(r"([aeiou])(?=\1)")
_REPEATED_LETTER = re.compile(r"[mn](?=[mn])|([a-z])(?=\1)")
_NASALS_BEFORE_CONSONANT = re.compile("[mn](?<![mn][mn])[mn]*(?=[b-df-hj-lp-tv-z])")
_VOICELESS = str.maketrans("gdbc", "ktps")

# Applied in order, inside words. A pattern that begins with its letter is searched for several times as fast.
_SOUND_RULES = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        ("ou|[ao]w(?![aeiou])", "au"),
        ("ae|ey(?![aeiouy])", "e"),
        ("ay(?![aeiouy])", "ai"),
        ("w", "v"),
        ("x", "ks"),
        ("q", "k"),
        ("f", "p"),
        ("zh", "l"),
        ("z", "j"),
        ("[jg]ny?", "gn"),
        ("mh|nh(?<=sinh)", "mm"),  # simha, sinha, simma
        (f"r(?:(?<={_CONSONANT}r)(?<!rr)u|(?<![aeiour]r)(?={_CONSONANT})(?![ry]))", "ri"),  # amruta, amRta, bRhat
        (f"h(?:(?<={_CONSONANT}h)|(?![aeiou]))", ""),  # Aspiration, "sh" and the visarga.
        ("tc", "cc"),
        (f"y(?<={_CONSONANT}y)(?![aeiouy])", "i"),
    ]
]


def plain_words(text: str) -> list[str]:
    """The words of the text, romanised and in lower case."""
    if text.isascii() and text.isalpha():
        return [text.lower()]
    return _WORD.findall(_APOSTROPHE.sub("", romanise(text)).lower())


def spelling_key(text: str) -> str:
    """Ignores only script, case, accents, spacing, punctuation and vowel length."""
    return _join(_short_vowels(text))


def sound_key(text: str) -> str:
    """Also ignores aspiration, s or sh, and other habits of romanisation. Keeps voicing and doubled consonants."""
    words = _short_vowels(text)
    for pattern, sound in _SOUND_RULES:
        words = pattern.sub(sound, words)
    return _join(words)


def loose_key(text: str) -> str:
    """Also ignores voicing, doubling and a last nasal. The key of a phrase holds that of any run of its words."""
    return undouble(unvoice(sound_key(text)).replace("j", "s")).rstrip("mn")


def unvoice(key: str) -> str:
    """A sound key with k, t, p and s for g, d, b and c, which share their letters in Tamil script."""
    return level_nasals(key).translate(_VOICELESS)


def level_nasals(key: str) -> str:
    """A sound key with n for any nasal before a consonant, where scripts write one sign for them all."""
    return _NASALS_BEFORE_CONSONANT.sub("n", key)


def undouble(key: str) -> str:
    """A sound key with each run of one consonant, or of nasals, written once."""
    return _REPEATED_LETTER.sub("", key)


def _short_vowels(text: str) -> str:
    return " ".join(plain_words(text)).replace("ee", "i").replace("oo", "u")


def _join(words: str) -> str:
    return _REPEATED_VOWEL.sub("", words.replace(" ", ""))
