"""Credits in a headline: "title -raga -tala", "title - rAgaM x - tALaM y", or "x rAgam - y tALam"."""

import re

from .credits import RAGA, TALA
from .post import Post
from .writing import is_english, outline

PARTS = re.compile(r" [-–—|] ?|[-–—] |[–—]|[.,;] ")
# The outlines of Adi, dESAdi, madhyAdi, rUpakam, cApu, jhampa, tripuTa, aTa, Eka, maThya and dhruva.
TALA_NAME = re.compile(
    r"(?:misr|k[nm]t|tisr|ctu?r?sr)?(?:ti|testi|mtyti|rupkm?|[cs]pu|jmp[ei]?|tr?i?r?iputi?|t|ekm?|mtym?|truvm?)"
)
MOST_WORDS = 4
LONGEST_HEADLINE = 120


def read_headline(text: str) -> Post | None:
    """Only where the text makes it plain: by the word for raga, or by a tala's name in third place."""
    if len(text) > LONGEST_HEADLINE or is_english(text) or text.endswith("."):
        return None
    parts = [part.strip() for part in PARTS.split(text)]
    ragas, talas = ([_without(word, part) for part in parts] for word in (RAGA, TALA))
    tala = next((place for place in range(1, len(parts)) if talas[place] or _is_tala(parts[place], place)), None)
    raga = next((place for place, name in enumerate(ragas) if name and (place or tala == 1)), None)
    if raga is None and tala and tala > 1:
        raga = tala - 1
    if raga is None or parts[raga].count(" ") >= MOST_WORDS:
        return None
    return Post(
        title=parts[raga - 1] if raga else None,
        raga=ragas[raga] or parts[raga],
        tala=talas[tala] or parts[tala] if tala else None,
    )


def _without(word: str, part: str) -> str:
    """The name in "rAgaM tODi" or "tODi rAgaM"; empty if the part lacks the word."""
    words = part.replace(":", " ").split()
    if 1 < len(words) <= MOST_WORDS and not outline(words[1]).startswith("mlik"):
        for label, name in ((words[0], words[1:]), (words[-1], words[:-1])):
            if re.fullmatch(word, outline(label)):
                return " ".join(name)
    return ""


def _is_tala(part: str, place: int) -> bool:
    words = part.partition("(")[0].split()
    return place > 1 and 0 < len(words) < 3 and len(words[-1]) > 2 and bool(TALA_NAME.fullmatch(outline(words[-1])))
