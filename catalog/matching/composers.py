"""Composers' names: honorifics, initials, and surnames with many spellings."""

import re

from catalog.matching.keys import KeyLevel, KeyScheme, sound, sound_levels, unspaced
from catalog.matching.sounds import plain_words, sound_key, spelling_key

_HONORIFICS = frozenset(
    sound_key(word)
    for word in (
        *("Saint", "St", "Sant", "Sri", "Sriman", "Srimati", "Smt", "Swami", "Swamigal", "Swamigalu", "Swamiji"),
        *("Sir", "Dr", "Prof", "Professor", "Mr", "Mrs", "Sadguru", "Satguru", "Vidwan", "Vidushi", "Garu"),
        *("Maharaja", "Mahakavi", "Goswami"),
    )
)
# These also follow the name of a town: Tanjavur Sri Sankara Iyer.
_TITLES = frozenset(map(sound_key, ("Sri", "Smt", "Dr", "Prof", "Vidwan")))
_MOST_HONORIFICS = 4
_YEAR = re.compile("1[0-9]{3}|20[0-9]{2}")
_INITIALS = re.compile("[a-z]|[^aeiouy0-9]{2,3}")
_SURNAMES = [
    (re.compile(pattern), usual)
    for pattern, usual in [
        ("(?:a?i|a)y{1,2}[ae]ngar$", "ayangar"),
        ("(?:v?od|vad)[aei]+y?ar$", "vodeyar"),
        ("(?:a?i|a)y{1,2}[ae]r$|(?<=[^aeiou])a?ier$", "ayar"),  # Subbayyar, Subbier
        ("(?:a?i|a)engar$", "ayangar"),
        ("^tanj(?:ore|avur|ai)", "tanjavur"),
        ("vitt?ala(?=das)", ""),  # Vijaya Dasa signs his songs Vijaya Vitthala.
        ("(?<=[^aeiou])i(?:y|(?=a))", "y"),  # Subramania, Subramaniya, Subramanya
        ("isvar", "esvar"),
        ("manya[mn]a?", "manya"),
        ("[sc]u?vami", "sami"),
        ("aiy|ay?i(?=a)", "ay"),  # Tyagaiah, Tyagayya
    ]
]
# Endings of respect or grammar: Dasa, Dasar, Dasaru, Das; Annamacharyulu. But Thiagarajan is not Tyagaraja.
_ENDING = re.compile("(?<=[^aeiou])(?:a(?:ru?|m)?|u(?:lu|du)?)$")


def _exact(text: str) -> str:
    surname, comma, rest = text.partition(",")
    words = plain_words(f"{rest} {surname}" if comma and "," not in rest else text)
    return " ".join(spelling_key(word) for word in words if not _YEAR.fullmatch(word))


def _wordings(key: str) -> list[str]:
    """The name as given, then with honorifics taken off its ends: one inside it (Muthu Swami Dikshitar) stays."""
    words = key.split()
    wordings = [key]
    for end in (0, -1):
        for _ in range(_MOST_HONORIFICS):
            if len(words) > 1 and sound_key(words[end]) in _HONORIFICS:
                words.pop(end)
                wordings.append(" ".join(words))
    if len(words) > 2 and sound_key(words[1]) in _TITLES:
        wordings.append(" ".join([words[0], *words[2:]]))
    return wordings


def _stem(wording: str) -> str:
    """Initials become digits, which no looser key folds: B. M. Sundaram is not P. M. Sundaram."""
    words = wording.split()
    initials = "".join(word for word in words if _INITIALS.fullmatch(word))
    key = sound(" ".join(word for word in words if not _INITIALS.fullmatch(word)))
    for pattern, usual in _SURNAMES:
        key = pattern.sub(usual, key)
    return "".join(str(ord(letter)) for letter in initials) + _ENDING.sub("", key)


SCHEME = KeyScheme(_exact, _wordings, (KeyLevel(unspaced, 1.0), *sound_levels(_stem)))
