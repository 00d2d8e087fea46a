"""What a spreadsheet cell holds: nothing, one name, several names, or a ragamalika."""

import re
from dataclasses import dataclass
from functools import lru_cache

from catalog.matching.keys import RAGAMALIKA, SEPARATOR
from catalog.matching.remarks import is_remark, without_parents
from catalog.matching.sounds import loose_key, plain_words

_PLACEHOLDER = re.compile(
    "(?:raga|tala|composer)?(?:unknown|not(?:known|available|given|specified)|unspecified|missing)(?:raga|tala|composer)?"
    "|unk|na|nil|none|null|nan|tb[ad]|blank|anon(?:ymous)?|(?:own|others?|various|misc){1,3}"
)
_COUNT = re.compile(r"\d+(?: ra+gam?s)?", re.IGNORECASE)
_WORD = re.compile(r"[^\s/\\|,;:&+=()\[\]{}–—-]+")
_LIST_MARK = re.compile(r":|(?<!\w)\d{1,3}[.)]")
# Over a loose key: the Sanskrit count of a ragamalika's ragas, as in navarAgamAlikA.
_HOW_MANY = "(?:pansa|sat|sapta|asta|nava|(?:tva|satur|asta)?tasa|sotasa)?"
_COUNTED_RAGAMALIKA = re.compile(_HOW_MANY + RAGAMALIKA.pattern)
_EDGES = " \t\u00a0-.*\"'"


@dataclass(frozen=True)
class RagaCell:
    names: tuple[str, ...] = ()
    ragamalika: bool = False


@lru_cache(maxsize=4096)
def is_blank(text: str) -> bool:
    """Whether a cell only says that there is nothing to say, as "unknown", "?", "-" and "n/a" do."""
    if not any(map(str.isalnum, text)):
        return True
    return _PLACEHOLDER.fullmatch("".join(plain_words(text))) is not None


def read_raga_cell(text: str) -> RagaCell:
    """The raga names in a cell, in order and as spelled. Match the whole cell first: a hyphen can be inside a name."""
    if is_blank(text):
        return RagaCell()
    rest = _without_ragamalika(text)
    ragamalika = rest != text
    parts = _names(SEPARATOR.split(_LIST_MARK.sub(",", without_parents(rest))))
    parts = tuple(part for place, part in enumerate(parts) if not ((place or ragamalika) and is_remark(part)))
    if len(parts) == 1:  # In a list with other separators, hyphens are inside the names.
        parts = _names(parts[0].split("-"))
    return RagaCell(parts, ragamalika)


def _names(parts: list[str]) -> tuple[str, ...]:
    return tuple(part.strip(_EDGES) for part in parts if not is_blank(part) and not _COUNT.fullmatch(part.strip()))


def _without_ragamalika(text: str) -> str:
    """The text with a comma wherever it has the word ragamalika, written as one word or two."""
    words = [(found, loose_key(found[0])) for found in _WORD.finditer(text)]
    kept, end = [], 0
    for place, (word, key) in enumerate(words):
        for last, tail in ((word, ""), *words[place + 1 : place + 2]):
            if word.start() >= end and _COUNTED_RAGAMALIKA.fullmatch(key + tail):
                kept.append(text[end : word.start()])
                end = last.end()
    return ",".join([*kept, text[end:]])
