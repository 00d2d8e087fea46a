"""The properties of each type, and their values for data extension."""

from typing import Any
from uuid import UUID

from catalog.errors import Refusal
from catalog.fields import DETAILS
from catalog.lexicon import Lexicon, current_lexicon
from catalog.models import Kind
from catalog.parts import ordered_ragas, pallavi_of, shown_lyrics
from catalog.publishing import by_id, current_ids, published, vocabulary
from catalog.records import krithi_records
from imports.api.reconciliation.messages import Extension, as_id
from imports.api.reconciliation.queries import KRITHI, TYPES

PROPERTIES = {
    KRITHI: ["raga", *(field.name for field in DETAILS), "other_titles", "pallavi", "urls"],
    **{kind: ["other_names", *vocabulary.DETAILS.get(kind, ())] for kind in Kind.values},
}
EVERY_PROPERTY = list(dict.fromkeys(name for names in PROPERTIES.values() for name in names))
# The properties whose values are entities, with their types.
ENTITIES = dict.fromkeys(("raga", *vocabulary.LINKS), "raga") | {it.name: it.kind for it in DETAILS if it.kind}


def describe(name: str) -> dict[str, str]:
    return {"id": name, "name": "Source links" if name == "urls" else name.replace("_", " ").capitalize()}


def extend(extension: Extension) -> dict[str, Any]:
    """An id that is unknown, or not published, has no values."""
    names = [wanted.id for wanted in extension.properties]
    if unknown := [name for name in names if name not in EVERY_PROPERTY]:
        raise Refusal(f"There is no property “{unknown[0]}”. There are: {', '.join(EVERY_PROPERTY)}.")
    lexicon, ids = current_lexicon(), {text: as_id(text) for text in extension.ids}
    known = list(filter(None, ids.values()))
    values: dict[Any, dict[str, Any]] = _of_krithis(known, lexicon, with_lyrics="pallavi" in names)
    terms = {id: lexicon.terms[lexicon.surviving(id)] for id in known if id in lexicon.terms}
    values |= zip(terms, vocabulary.term_records(list(terms.values()), lexicon), strict=True)
    return {
        "meta": [describe(name) | ({"type": TYPES[ENTITIES[name]]} if name in ENTITIES else {}) for name in names],
        "rows": {text: {name: _cells(values.get(id, {}).get(name)) for name in names} for text, id in ids.items()},
    }


def _of_krithis(asked: list[UUID], lexicon: Lexicon, *, with_lyrics: bool) -> dict[UUID, dict[str, Any]]:
    current = current_ids(asked)
    krithis = by_id(published()).in_bulk(current.values())
    ragas, lyrics = ordered_ragas(krithis), shown_lyrics(krithis if with_lyrics else [])
    values = {UUID(record["id"]): record for record in krithi_records(list(krithis), lyrics=False)}
    for id, own in values.items():
        own["raga"] = [vocabulary.reference(raga, lexicon) for raga in ragas[id]]
        own["pallavi"] = pallavi_of(lyrics.get(id, {}))
        for field in DETAILS:
            if field.kind and (term := getattr(krithis[id], field.column)):
                own[field.name] = vocabulary.reference(term, lexicon)
    return {id: values[now] for id, now in current.items() if now in values}


def _cells(value: Any) -> list[dict[str, Any]]:
    items = value if isinstance(value, list) else [value] if value else []
    return [it if isinstance(it, dict) else {"int" if isinstance(it, int) else "str": it} for it in items]
