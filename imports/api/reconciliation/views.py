from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from catalog import search
from catalog.errors import Refusal
from catalog.lexicon import current_lexicon
from catalog.parts import pallavi_of, shown_lyrics
from catalog.publishing import current_ids, published
from catalog.publishing.summaries import summaries
from imports.api.reconciliation import messages
from imports.api.reconciliation.properties import EVERY_PROPERTY, PROPERTIES, describe, extend
from imports.api.reconciliation.queries import KRITHI, TYPES, answer

SUGGESTIONS, MOST_SUGGESTIONS = 10, 200
# OpenRefine shows a preview in a frame.
PREVIEW_POLICY = "default-src 'none'; style-src 'self'; base-uri 'none'; form-action 'none'"


def as_json(view: Callable[[HttpRequest], Any]) -> Callable[[HttpRequest], HttpResponse]:
    @csrf_exempt  # a POST here only reads
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def answering(request: HttpRequest) -> HttpResponse:
        try:
            return JsonResponse(view(request))
        except Refusal as refusal:
            return JsonResponse({"detail": str(refusal)}, status=400)

    return answering


@as_json
def service(request: HttpRequest) -> Any:
    asked = request.GET.dict() | request.POST.dict()
    if "queries" in asked:
        return answer(messages.read(messages.QUERIES, "queries", str(asked["queries"])))
    if "extend" in asked:
        return extend(messages.read(messages.EXTENSION, "extend", str(asked["extend"])))
    if request.method == "POST":
        raise Refusal("Send a form with the field “queries” or “extend”.")
    return _manifest(request)


def _manifest(request: HttpRequest) -> dict[str, Any]:
    here, pages = (request.build_absolute_uri(reverse(name)) for name in ("reconcile:service", "reader:home"))
    token = {"authentication": {"type": "apiKey", "in": "header", "name": "Authorization"}}
    return {
        "versions": ["0.2"],
        "name": "Grantha",
        "identifierSpace": pages,
        "schemaSpace": f"{here}/properties",
        "defaultTypes": list(TYPES.values()),
        "view": {"url": pages + "{{id}}/"},
        "preview": {"url": here + "/preview?id={{id}}", "width": 400, "height": 170},
        "suggest": {
            it: {"service_url": here, "service_path": f"/suggest/{it}"} for it in ("entity", "property", "type")
        },
        "extend": {"propose_properties": {"service_url": here, "service_path": "/properties"}},
    } | ({} if settings.GRANTHA_PUBLIC else token)


@as_json
def suggest_entity(request: HttpRequest) -> Any:
    prefix, kind, start = request.GET.get("prefix", ""), _type(request), _number(request, "cursor")
    if kind == KRITHI:
        ids = search.best_matches(published(), prefix, MOST_SUGGESTIONS)[start : start + SUGGESTIONS]
        found = [{"id": it.id, "name": it.title, "description": it.credits} for it in summaries(ids)]
    else:
        ids = search.find_terms(kind, prefix)[start : start + SUGGESTIONS]
        lexicon = current_lexicon()
        found = [{"id": id, "name": lexicon.name(id)} for id in ids]
    return {"result": [it | {"notable": [TYPES[kind]]} for it in found]}


@as_json
def suggest_property(request: HttpRequest) -> Any:
    return _starting(request, list(map(describe, EVERY_PROPERTY)))


@as_json
def suggest_type(request: HttpRequest) -> Any:
    return _starting(request, list(TYPES.values()))


@as_json
def propose_properties(request: HttpRequest) -> Any:
    kind, limit = _type(request), _number(request, "limit")
    proposal = {"type": kind, "properties": list(map(describe, PROPERTIES[kind]))[: limit or None]}
    return proposal | ({"limit": limit} if limit else {})


@require_safe
@xframe_options_exempt
def preview(request: HttpRequest) -> HttpResponse:
    id, lexicon = messages.as_id(request.GET.get("id", "")), current_lexicon()
    context: dict[str, Any]
    if id in lexicon.terms:
        term = lexicon.terms[lexicon.surviving(id)]
        parent = f", a janya of {lexicon.name(term.parent_id)}" if term.parent_id else ""
        text = "\n".join(filter(None, [term.arohana, term.avarohana]))
        context = {"id": term.pk, "title": term.name, "credits": term.kind.title() + parent, "text": text}
    elif id and (found := summaries(list(current_ids([id]).values()))):
        context = found[0]._asdict() | {"text": pallavi_of(shown_lyrics([found[0].id])[found[0].id])}
    else:
        raise Http404
    response = render(request, "reader/preview.html", context)
    response["Content-Security-Policy"] = PREVIEW_POLICY
    return response


def _type(request: HttpRequest) -> str:
    kind = request.GET.get("type", "")
    return kind if kind in TYPES else KRITHI


def _number(request: HttpRequest, name: str) -> int:
    text = request.GET.get(name) or "0"
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Refusal(f"“{name}” must be a whole number.")
    return int(text)


def _starting(request: HttpRequest, items: list[dict[str, str]]) -> dict[str, Any]:
    prefix = request.GET.get("prefix", "").casefold()
    found = [it for it in items if it["id"].startswith(prefix) or it["name"].casefold().startswith(prefix)]
    return {"result": found[_number(request, "cursor") :]}


app_name = "reconcile"
urlpatterns = [
    path("reconcile", service, name="service"),
    path("reconcile/", service),
    path("reconcile/suggest/entity", suggest_entity),
    path("reconcile/suggest/property", suggest_property),
    path("reconcile/suggest/type", suggest_type),
    path("reconcile/properties", propose_properties),
    path("reconcile/preview", preview),
]
