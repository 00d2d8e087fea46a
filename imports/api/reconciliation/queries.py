"""Answers a batch of queries with the pipeline's own matching."""

from collections.abc import Mapping
from typing import Any, NamedTuple
from uuid import UUID

from catalog import search
from catalog.errors import Refusal
from catalog.lexicon import Lexicon, current_lexicon
from catalog.matching.evidence import STRONG, Evidence
from catalog.models import Kind
from catalog.publishing import FACETS, by_id, in_title_order, published
from catalog.publishing.summaries import Summary, summaries
from catalog.values import LONGEST_TITLE
from imports.api.reconciliation.messages import Entity, Query, as_id
from imports.duplicates import UnsavedSong, find_candidates

KRITHI = "krithi"
TYPES = {name: {"id": name, "name": name.title()} for name in (KRITHI, *Kind.values)}
USUAL_RESULTS, MOST_RESULTS, MOST_SEARCHED = 5, 25, 10
# Out of 100. A song that only the search offers ranks below the pipeline's candidates.
SEARCH_SCORE, OTHER_TALA = 30, 1.5

Result = dict[str, Any]


class Found(NamedTuple):
    id: UUID
    score: float
    is_strong: bool = False
    evidence: tuple[Evidence, ...] = ()


def answer(queries: Mapping[str, Query]) -> dict[str, dict[str, list[Result]]]:
    lexicon = current_lexicon()
    types = {name: _type(query) for name, query in queries.items()}
    results = _krithis({name: query for name, query in queries.items() if types[name] == KRITHI}, lexicon)
    results |= {name: _terms(types[name], query, lexicon) for name, query in queries.items() if name not in results}
    return {name: {"result": results[name][: _limit(query)]} for name, query in queries.items()}


def _type(query: Query) -> str:
    asked = [query.type] if isinstance(query.type, str) else query.type or []
    if known := [name for name in asked if name in TYPES]:
        return known[0]
    if any(asked):
        raise Refusal(f"The type must be one of {', '.join(TYPES)}.")
    return KRITHI


def _limit(query: Query) -> int:
    return min(query.limit or USUAL_RESULTS, MOST_RESULTS)


def _values(query: Query, kind: str, lexicon: Lexicon) -> list[UUID | str]:
    """Of one property: entries that were reconciled already, and names as they were typed."""
    values: list[UUID | str] = []
    for given in (it.v for it in query.properties if it.pid.casefold() == kind):
        for value in given if isinstance(given, list) else [given]:
            id = as_id(value.id) if isinstance(value, Entity) else None
            if id in lexicon.terms and lexicon.terms[id].kind == kind:
                values.append(lexicon.surviving(id))
            elif text := _text(value.name if isinstance(value, Entity) else value):
                values.append(text)
    return values


def _text(value: object) -> str:
    return value[:LONGEST_TITLE].strip() if isinstance(value, str) else ""


def _entry(query: Query, kind: str, lexicon: Lexicon) -> UUID | None:
    value = next(iter(_values(query, kind, lexicon)), None)
    return lexicon.match(kind, value) if isinstance(value, str) else value


def _krithis(queries: Mapping[str, Query], lexicon: Lexicon) -> dict[str, list[Result]]:
    songs = {
        name: UnsavedSong(title, next(iter(_values(query, "composer", lexicon)), None), _values(query, "raga", lexicon))
        for name, query in queries.items()
        if (title := _text(query.query))
    }
    found = _candidates({name: song for name, song in songs.items() if song.composer or song.ragas})
    # The pipeline looks among songs of the same raga or composer. Where that settles nothing, search looks further.
    unsettled = {name: song for name, song in songs.items() if not any(it.is_strong for it in found.get(name, ()))}
    hits = search.similar_titles(published(), [song.title for song in unsettled.values()], MOST_SEARCHED)
    found |= _candidates(
        {name: songs[name]._replace(also_compare=ids) for name, ids in zip(unsettled, hits, strict=True)}
    )
    found |= {name: _by_properties(query, lexicon) for name, query in queries.items() if name not in songs}
    described = {it.id: it for it in summaries(list({it.id for own in found.values() for it in own}))}
    return {name: _results(found[name], described, _entry(query, "tala", lexicon)) for name, query in queries.items()}


def _candidates(songs: Mapping[str, UnsavedSong]) -> dict[str, list[Found]]:
    found = {}
    matched = find_candidates(list(songs.values()), among=by_id(published())) if songs else []
    for (name, song), matches in zip(songs.items(), matched, strict=True):
        own = {
            it.id: Found(it.id, round(100 * it.score, 1), it.level == STRONG, it.evidence)
            for it in matches[:MOST_RESULTS]
        }
        top = min([SEARCH_SCORE, *(it.score for it in own.values())])
        others = [id for id in song.also_compare if id not in own]
        found[name] = [*own.values(), *(Found(id, max(top - place, 0)) for place, id in enumerate(others, 1))]
    return found


def _by_properties(query: Query, lexicon: Lexicon) -> list[Found]:
    entries = {kind: _entry(query, kind, lexicon) for kind in Kind.values if _values(query, kind, lexicon)}
    krithis = published() if entries else published().none()
    for kind, entry in entries.items():
        krithis = FACETS[kind].narrow(krithis, entry) if entry else krithis.none()
    return [Found(id, SEARCH_SCORE) for id in in_title_order(krithis).values_list("pk", flat=True)[: _limit(query)]]


def _results(found: list[Found], described: Mapping[UUID, Summary], tala: UUID | None) -> list[Result]:
    """Sources disagree on talas, so the pipeline does not weigh them. Here they only settle the order."""
    is_only = sum(it.is_strong for it in found) == 1
    results: list[Result] = []
    for it in found:
        if krithi := described.get(it.id):
            score = max(it.score - OTHER_TALA * bool(tala and krithi.tala_id != tala), 0)
            results.append(_result(KRITHI, it.id, krithi.title, score, it.is_strong and is_only))
            features = [{"id": piece.name, "value": round(1 - piece.penalty, 2)} for piece in it.evidence]
            results[-1] |= {"description": krithi.credits, "features": features}
    return sorted(results, key=lambda result: -result["score"])


def _terms(kind: str, query: Query, lexicon: Lexicon) -> list[Result]:
    text, composer = _text(query.query), _entry(query, "composer", lexicon)
    if match := lexicon.match(kind, text, composer):
        return [_result(kind, match, lexicon.name(match), 100, True)]
    suggestions = lexicon.suggest(kind, text, composer)
    return [_result(kind, term.pk, term.name, min(round(100 * score, 1), 99), False) for term, score in suggestions]


def _result(type: str, id: UUID, name: str, score: float, match: bool) -> Result:
    return {"id": str(id), "name": name, "score": score, "match": match, "type": [TYPES[type]], "features": []}
