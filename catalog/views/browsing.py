"""Searching and browsing."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from catalog import search
from catalog.lexicon import Lexicon, current_lexicon
from catalog.matching.sounds import loose_key
from catalog.models import KrithiSet, Term
from catalog.publishing import FACETS, Facet, in_title_order, published, published_count
from catalog.publishing.sets import published_sets
from catalog.publishing.summaries import summaries
from catalog.publishing.vocabulary import term_records
from catalog.search.terms import terms_by_key
from catalog.views.links import Link, by_name, link_to

LISTED, FOUND, MOST_FOUND = 40, 20, 200
ON_HOME, MOST_WITHOUT_LETTERS = 8, 30
SHORTEST_SET_NAME = 5  # in letters of a key
HOME_FACETS = ("composer", "raga", "tala", "form", "deity", "temple")


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if query := request.GET.get("q", "").strip()[: search.LONGEST_QUERY]:
        return _results(request, query)
    lexicon, groups = current_lexicon(), []
    for facet in map(FACETS.__getitem__, HOME_FACETS):
        if counts := facet.counts():
            commonest = sorted(counts, key=lambda value: (-counts[value], value))[:ON_HOME]
            links = [link_to(facet.name, value, lexicon, counts[value]) for value in commonest]
            groups.append((Link(facet.plural, reverse(f"reader:{facet.plural}"), len(counts)), links))
    if sets := _set_links():
        groups.append((Link("sets", reverse("reader:sets"), len(sets)), sets[:ON_HOME]))
    return render(request, "reader/home.html", {"count": published_count(), "groups": groups})


def _results(request: HttpRequest, query: str) -> HttpResponse:
    found, lexicon, key = search.Search(published(), query, MOST_FOUND), current_lexicon(), loose_key(query)
    named = [
        (facet.name, link_to(facet.name, term, lexicon, count))
        for facet in FACETS.values()
        for term in (sorted(terms_by_key(lexicon, facet.kind).get(key, ())) if facet.kind else ())
        if (count := facet.counts().get(term))
    ]
    if len(key) >= SHORTEST_SET_NAME:
        named += [("set", link) for link in _set_links(it for it in KrithiSet.objects.all() if _is_named(it, key))]
    context = {"title": f"Search for “{query}”", "q": query, "named": named, "cut_short": found.cut_short}
    return render(request, "reader/results.html", context | _one_page(request, found.ids, len(found.ids), query))


@require_safe
def every_krithi(request: HttpRequest) -> HttpResponse:
    ids = in_title_order(published()).values_list("pk", flat=True)
    return render(request, "reader/list.html", {"title": "All krithis"} | _one_page(request, ids, published_count()))


@require_safe
def values(request: HttpRequest, facet: Facet) -> HttpResponse:
    lexicon = current_lexicon()
    links = by_name([link_to(facet.name, value, lexicon, count) for value, count in facet.counts().items()])
    return _index(request, facet.plural.capitalize(), links)


@require_safe
def one_value(request: HttpRequest, facet: Facet, value: UUID | str) -> HttpResponse:
    lexicon, counts = current_lexicon(), facet.counts()
    context: dict[str, Any] = {"above": Link(facet.plural.capitalize(), reverse(f"reader:{facet.plural}"))}
    if isinstance(value, UUID):
        if value not in lexicon.terms or lexicon.terms[value].kind != facet.kind:
            raise Http404
        if lexicon.surviving(value) != value:
            return redirect(f"reader:{facet.name}", value=lexicon.surviving(value))
        context |= _about(lexicon.terms[value], lexicon, counts)
    elif value not in counts:
        raise Http404
    ids = in_title_order(facet.narrow(published(), value)).values_list("pk", flat=True)
    context |= {"title": link_to(facet.name, value, lexicon).text} | _one_page(request, ids, counts.get(value, 0))
    return render(request, "reader/list.html", context)


@require_safe
def sets(request: HttpRequest) -> HttpResponse:
    return _index(request, "Sets", _set_links())


@require_safe
def one_set(request: HttpRequest, id: UUID) -> HttpResponse:
    for it in published_sets([get_object_or_404(KrithiSet, pk=id)]):
        above = Link("Sets", reverse("reader:sets"))
        context = {"title": it.name, "description": it.description, "above": above, "numbered": True}
        return render(request, "reader/list.html", context | _one_page(request, it.krithis, len(it.krithis)))
    raise Http404


def _is_named(it: KrithiSet, key: str) -> bool:
    """A query can be part of the name, or have more words, as “pancharatna kritis” has."""
    name = loose_key(it.name)
    return key in name or (len(name) >= SHORTEST_SET_NAME and name in key)


def _set_links(among: Iterable[KrithiSet] | None = None) -> list[Link]:
    return [Link(it.name, reverse("reader:set", args=[it.id]), len(it.krithis)) for it in published_sets(among)]


def _index(request: HttpRequest, title: str, links: list[Link]) -> HttpResponse:
    is_long = len(links) > MOST_WITHOUT_LETTERS
    letters = groupby(links, key=lambda link: link.text[:1].upper() if is_long else "")
    return render(request, "reader/index.html", {"title": title, "letters": [(it, list(own)) for it, own in letters]})


def _about(term: Term, lexicon: Lexicon, counts: dict[Any, int]) -> dict[str, Any]:
    [record] = term_records([term], lexicon)
    janyas = [id for id, it in lexicon.terms.items() if it.parent_id == term.pk and not it.merged_into_id]
    return {
        "term": record,
        "janyas": by_name([link_to("raga", id, lexicon, counts[id]) for id in janyas if id in counts]),
        "other_janyas": by_name([link_to("raga", id, lexicon) for id in janyas if id not in counts]),
    }


def _one_page(request: HttpRequest, ids: Any, count: int, query: str = "") -> dict[str, Any]:
    """The count is known already, so the paginator is not given the ids to count."""
    page = Paginator(range(count), FOUND if query else LISTED).get_page(request.GET.get("page"))
    shown = list(ids[page.start_index() - 1 : page.end_index()]) if count else []
    return {"page": page, "krithis": summaries(shown, query)}
