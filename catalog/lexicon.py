"""The vocabulary in memory. Each process keeps one copy, and drops it when anyone changes a name."""

from typing import Any, cast
from uuid import UUID, uuid4

from catalog.matching.names import Name, NameIndex
from catalog.models import Alias, CatalogState, Term


class Lexicon:
    def __init__(self, version: UUID) -> None:
        self.version = version
        self.terms = {term.pk: term for term in Term.objects.order_by()}
        self._aliases = list(Alias.objects.values_list("term", "text", "scope"))
        self.scopes = {self.surviving(scope) for _, _, scope in self._aliases if scope}
        self._indexes: dict[str, NameIndex] = {}

    def index(self, kind: str) -> NameIndex:
        if kind not in self._indexes:
            live = {id: term for id, term in self.terms.items() if term.kind == kind and not term.merged_into_id}
            names = [Name(id, term.name, None, term.counterpart_id, self._melakarta(term)) for id, term in live.items()]
            names += [
                Name(term, text, scope and self.surviving(scope)) for term, text, scope in self._aliases if term in live
            ]
            is_composer = self._is_composer if kind == "raga" else None
            self._indexes[kind] = NameIndex(kind, sorted(names, key=lambda name: name.text), is_composer)
        return self._indexes[kind]

    def _melakarta(self, term: Term) -> int | None:
        return term.melakarta or (self.terms[term.parent_id].melakarta if term.parent_id else None)

    def _is_composer(self, text: str) -> bool:
        return self.match("composer", text) is not None

    def match(self, kind: str, text: str, composer: UUID | None = None) -> UUID | None:
        """The one entry that `text` names, if that is certain."""
        match = self.index(kind).match(text, self.scope(composer))
        return cast(UUID, match.term) if match else None

    def suggest(self, kind: str, text: str, composer: UUID | None = None) -> list[tuple[Term, float]]:
        suggestions = self.index(kind).suggest(text, self.scope(composer))
        return [(self.terms[cast(UUID, suggestion.term)], suggestion.score) for suggestion in suggestions]

    def scope(self, composer: UUID | None) -> UUID | None:
        """The composer, if any name means something else for them; all other composers share their answers."""
        return composer if composer in self.scopes else None

    def surviving(self, term: UUID) -> UUID:
        """The entry itself, or the one that it was merged into."""
        while term in self.terms and (target := self.terms[term].merged_into_id):
            term = target
        return term

    def name(self, term: UUID | str) -> str:
        return self.terms[self.surviving(UUID(term) if isinstance(term, str) else term)].name

    def family(self, raga: UUID) -> UUID:
        """The same id for all ragas that links between the schools join."""
        chain = [self.surviving(raga)]
        while counterpart := self.terms[chain[-1]].counterpart_id:
            counterpart = self.surviving(counterpart)
            if counterpart in chain:
                return min(chain[chain.index(counterpart) :])
            chain.append(counterpart)
        return chain[-1]


_loaded: Lexicon | None = None


def current_lexicon() -> Lexicon:
    """Costs one query while the vocabulary is unchanged, so ask once for each chunk or page."""
    global _loaded
    version = CatalogState.objects.values_list("vocabulary_version", flat=True).get()
    lexicon = _loaded
    if lexicon is None or lexicon.version != version:
        lexicon = _loaded = Lexicon(version)
    return lexicon


def expire(**_: Any) -> None:
    # Random, not counted: a change that is rolled back must not share its version with a later one.
    CatalogState.objects.update(vocabulary_version=uuid4())
