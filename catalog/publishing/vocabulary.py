"""Entries of the vocabulary as readers and programs see them: never with curators' notes."""

from collections.abc import Sequence
from uuid import UUID

from catalog.lexicon import Lexicon
from catalog.models import Term
from catalog.records import Record

DETAILS = {
    "raga": ("melakarta", "parent", "counterpart", "arohana", "avarohana"),
    "tala": ("jati", "nadai", "kalai", "beats"),
}
LINKS = ("parent", "counterpart")


def term_records(terms: Sequence[Term], lexicon: Lexicon) -> list[Record]:
    return [
        reference(term.pk, lexicon)
        | {"kind": term.kind, "other_names": _other_names(term, lexicon)}
        | {name: _detail(term, name, lexicon) for name in DETAILS.get(term.kind, ())}
        for term in terms
    ]


def reference(term: UUID, lexicon: Lexicon) -> Record:
    return {"id": str(lexicon.surviving(term)), "name": lexicon.name(term)}


def _other_names(term: Term, lexicon: Lexicon) -> list[str]:
    return sorted({text for text, scope in lexicon.aliases.get(term.pk, ()) if not scope} - {term.name})


def _detail(term: Term, name: str, lexicon: Lexicon) -> object:
    value = getattr(term, f"{name}_id" if name in LINKS else name) or None
    return reference(value, lexicon) if value and name in LINKS else value
