"""Entries of the vocabulary as readers and programs see them: never with curators' notes."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from catalog.lexicon import Lexicon
from catalog.models import Alias, Term
from catalog.records import Record

DETAILS = {
    "raga": ("melakarta", "parent", "counterpart", "arohana", "avarohana"),
    "tala": ("jati", "nadai", "kalai", "beats"),
}
LINKS = ("parent", "counterpart")


def live_terms(lexicon: Lexicon, kind: str) -> list[Term]:
    terms = [term for term in lexicon.terms.values() if term.kind == kind and not term.merged_into_id]
    return sorted(terms, key=lambda term: term.name.casefold())


def term_records(terms: Sequence[Term], lexicon: Lexicon) -> list[Record]:
    other_names = defaultdict(set)
    for term, text in Alias.objects.filter(term__in=terms, scope=None).values_list("term", "text"):
        other_names[term].add(text)
    return [
        reference(term.pk, lexicon)
        | {"kind": term.kind, "other_names": sorted(other_names[term.pk] - {term.name})}
        | {name: _detail(term, name, lexicon) for name in DETAILS.get(term.kind, ())}
        for term in terms
    ]


def reference(term: UUID, lexicon: Lexicon) -> Record:
    return {"id": str(lexicon.surviving(term)), "name": lexicon.name(term)}


def _detail(term: Term, name: str, lexicon: Lexicon) -> object:
    value = getattr(term, f"{name}_id" if name in LINKS else name) or None
    return reference(value, lexicon) if value and name in LINKS else value
