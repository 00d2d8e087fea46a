"""Talas' names, read as a base with its jati, nadai and kalai, in any order and spelling."""

import re
from typing import NamedTuple

from catalog.matching.keys import KeyLevel, KeyScheme, stem, unspaced
from catalog.matching.sounds import loose_key, plain_words, spelling_key, undouble, unvoice

# Patterns are over loose keys. Longer words come before those they begin with.
_JATIS = {
    "tisra": "tr?isi?ra|tryasra",
    "chatusra": "satu(?:r[au])?sra",
    "khanda": "kanta",
    "misra": "misi?ra",
    "sankirna": "sankira?na",
}
_BASES = {
    "deshadi": "tesati",
    "madhyadi": "mati?yati",
    "adi": "ati",
    "chapu": "sa(?:pu|ipu)",
    "dhruva": "t(?:ri|uru)va",
    "matya": "mati?ya",
    "rupaka": "rupaka",
    "jhampa": "sanp(?:ai|a|e)",
    "triputa": "ti?rip[ua]t(?:ai|a|e)",
    "ata": "ata",
    "eka": "y?eka",
}
_OTHERS = {
    "jati": "sati",
    "nadai": "nat(?:ai|a|e)|kati",
    "kalai": "kal(?:ai|a|e)s?",
    "tala": "tala?",
    "n1": "1|oru|one|sinkle",
    "n2": "2|i?re[nt]{1,2}(?:u|ai)|irantu|tv[io]|tauple",
    "n4": "4|nalu|paur",
}
_TOKEN = re.compile(
    "(?:"
    + "|".join(f"(?P<{name}>{pattern})" for name, pattern in (_JATIS | _BASES | _OTHERS).items())
    + ")(?:mu$|m(?![aiu])|n(?![aiu]))?"
)
_ABBREVIATIONS = {"t": "tisra", "c": "chatusra", "ch": "chatusra", "k": "khanda", "kh": "khanda", "m": "misra"}
_CUSTOMARY_JATI = {"triputa": "tisra", "chapu": "misra", "jhampa": "misra", "ata": "khanda"}
_COUNTS = {"tisra": 3, "chatusra": 4, "khanda": 5, "misra": 7, "sankirna": 9}
# How many limbs take their length from the jati, and the beats of the rest.
_LIMBS = {
    "dhruva": (3, 2),
    "matya": (2, 2),
    "rupaka": (1, 2),
    "jhampa": (1, 3),
    "triputa": (1, 4),
    "ata": (2, 4),
    "eka": (1, 0),
}
_QUALIFIED_BY = {"jati": tuple(_JATIS), "nadai": tuple(_JATIS), "kalai": ("n1", "n2", "n4")}
_FIXED_LENGTH = ("adi", "deshadi", "madhyadi")


class TalaShape(NamedTuple):
    base: str
    jati: str
    nadai: str
    kalai: int

    @property
    def beats(self) -> int:
        count = _COUNTS[self.jati]
        if self.base == "chapu":
            return count
        laghus, other_beats = _LIMBS.get(self.base, _LIMBS["triputa"])
        return laghus * count + other_beats


def read_tala(text: str) -> TalaShape | None:
    """What the name says, with customary meanings filled in; None if any word is not understood."""
    tokens = _tokens(text)
    bases = [token for token in tokens if token in _BASES]
    if len(bases) != 1:
        return None
    base = bases[0]
    said: dict[str, str] = {}
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token in _JATIS:
            is_nadai = after == "nadai" or (after != "jati" and (base in _FIXED_LENGTH or "jati" in said))
            quality, value = "nadai" if is_nadai else "jati", token
        elif token in _QUALIFIED_BY["kalai"] and after == "kalai":
            quality, value = "kalai", token[1]
        elif token in (base, "tala") or before in _QUALIFIED_BY.get(token, ()):
            continue
        else:
            return None
        if said.setdefault(quality, value) != value:
            return None
    jati = said.get("jati", _CUSTOMARY_JATI.get(base, "chatusra"))
    if (base, jati) == ("triputa", "chatusra"):
        base = "adi"
    return TalaShape(base, jati, said.get("nadai", "chatusra"), int(said.get("kalai", 1)))


def read_jati(text: str) -> str | None:
    """The usual spelling of a jati or nadai."""
    tokens = [token for token in _tokens(text) if token not in ("jati", "nadai")]
    return tokens[0] if len(tokens) == 1 and tokens[0] in _JATIS else None


def _tokens(text: str) -> list[str]:
    """The known words in the text, run together or not; none if anything is left over."""
    tokens = []
    for word in plain_words(text):
        key = loose_key(_ABBREVIATIONS.get(word, word))
        if not key or _TOKEN.sub("", key):
            return []
        tokens += [str(found.lastgroup) for found in _TOKEN.finditer(key)]
    return tokens


def _exact(text: str) -> str:
    return " ".join(map(spelling_key, plain_words(text)))


def _shape(wording: str) -> str:
    shape = read_tala(wording)
    return " ".join(map(str, shape)) if shape else ""


def _other_name(wording: str) -> str:
    """The key of a tala outside the system of jatis, such as Simhanandanam."""
    return undouble(unvoice(stem(re.sub(r" th?al(?:am?|amu)?$", "", wording))))


SCHEME = KeyScheme(
    _exact,
    lambda key: [key],
    (KeyLevel(unspaced, 1.0), KeyLevel(_shape, 0.97, for_tamil=True), KeyLevel(_other_name, 0.9, for_tamil=True)),
)
