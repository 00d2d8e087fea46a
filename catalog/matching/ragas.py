"""Ragas' names, which lists follow with remarks: "tODi (incomplete)", "kalyANi (aTa)", "lalita (15)"."""

from dataclasses import replace

from catalog.matching.keys import PART_MARK, SEPARATOR, plain_scheme
from catalog.matching.remarks import is_remark, melakarta_in, without_parents

REMARK_MARK = "*"
_PLAIN = plain_scheme("raga ragam ragamu rag")


def _exact(text: str) -> str:
    """A remark stays in the key, marked, so that a curator can still give the whole cell a meaning of its own."""
    if not SEPARATOR.search(text):
        return _PLAIN.exact(text)
    keys: list[str] = []
    for part in SEPARATOR.split(without_parents(text)):
        key = _PLAIN.exact(part)
        if key and keys and is_remark(part):
            key = REMARK_MARK + str(melakarta_in(part) or f"{REMARK_MARK}{key}")
        keys += [key] if key else []
    return PART_MARK.join(keys)


def split_remarks(key: str) -> tuple[list[str], set[int]]:
    """The names in an exact key, and the melakartas that its remarks give."""
    parts = key.split(PART_MARK)
    numbers = {int(part[1:]) for part in parts if part.startswith(REMARK_MARK) and part[1:].isdigit()}
    return [part for part in parts if not part.startswith(REMARK_MARK)], numbers


SCHEME = replace(_PLAIN, exact=_exact)
