"""Reads what a listing and its page each say of a song, with their names resolved."""

from collections.abc import Iterator, Mapping
from typing import Any
from uuid import UUID

from catalog.choosing.values import Value
from catalog.fields import BY_NAME, DETAILS, LYRICS, RAGAS, TITLE, Field
from catalog.matching.cells import is_blank
from catalog.models.krithis import Lyrics
from catalog.witnesses.statements import Witness
from imports.models import ImportedKrithi, RowLyric
from imports.naming.cache import Resolver
from imports.naming.deriving import implied_form
from imports.naming.ragas import Claim, listed_claims, page_claims

FORM = BY_NAME["form"]


def witnesses_of(row: ImportedKrithi, lyric: RowLyric, resolver: Resolver) -> list[Witness]:
    """The listing, unless its line is gone from its list, and its page, once read."""

    def match(text: str) -> UUID | None:
        return resolver.match("raga", text, row.composer_id)

    witnesses = []
    if not row.line_gone:
        claims, listed = listed_claims(row.listed, match), dict(row.listed)
        if row.source and is_blank(listed.get("composer", "")):
            listed["composer"] = row.source.composer
        says = _says(listed, claims, lyric.listed, resolver)
        if FORM not in says and not row.scraped.get("form") and (form := implied_form(listed.get("title", ""), claims)):
            says[FORM] = [Value(text=form)]
        witnesses.append(Witness(row.pk, row.song_list.name, row.url, row.song_list.authority, False, says))
    if row.source and (row.scraped or lyric.scraped):
        claims = page_claims(row.scraped, match)
        says = _says(row.scraped, claims, lyric.scraped, resolver)
        if FORM not in says and (form := implied_form("", claims)):
            says[FORM] = [Value(text=form)]
        witnesses.append(Witness(row.pk, row.source.host, row.url, row.source.authority, True, says))
    return witnesses


def _says(
    layer: Mapping[str, Any], claims: list[Claim], lyrics: Lyrics, resolver: Resolver
) -> dict[Field, list[Value]]:
    titles = dict.fromkeys(filter(None, [layer.get("title"), *layer.get("other_titles", [])]))
    says = {TITLE: [Value(text=title) for title in titles], RAGAS: [it for claim in claims for it in _ragas(claim)]}
    for field in DETAILS:
        if (text := layer.get(field.name)) and not is_blank(text):
            term = resolver.match(field.kind, text) if field.kind else None
            says[field] = [Value((term,) if term else (), text)]
    says |= {field: [Value(sections=lyrics[script])] for script, field in LYRICS.items() if lyrics.get(script)}
    return {field: values for field, values in says.items() if values}


def _ragas(claim: Claim) -> Iterator[Value]:
    """A ragamalika is one value, and names that compete in a cell are one each."""
    if not claim.ragamalika:
        for name, raga in zip(claim.names, claim.ragas, strict=True):
            yield Value((raga,) if raga else (), name)
    elif claim.names:
        yield Value(() if None in claim.ragas else tuple(filter(None, claim.ragas)), claim.text)
