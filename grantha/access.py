"""Who may use the readers' pages, the API and the reconciliation service. It guards whole namespaces, not views."""

import ipaddress
from collections.abc import Callable
from time import time
from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import patch_cache_control

from catalog.tokens import owner_of

PAGES, FOR_PROGRAMS = "reader", ("api", "reconcile")
WINDOW_SECONDS = 60


class ReaderAccess:
    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self._respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self._respond(request)
        if _namespace(request) in FOR_PROGRAMS:
            # Browsers send no cookies under this rule, so another site reads only what a stranger could.
            response["Access-Control-Allow-Origin"] = "*"
        if _namespace(request) in (PAGES, *FOR_PROGRAMS):
            patch_cache_control(response, private=True, no_cache=True)  # a song that is withdrawn goes at once
        return response

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        namespace = _namespace(request)
        if namespace not in (PAGES, *FOR_PROGRAMS):
            return None
        if request.method == "OPTIONS" and namespace in FOR_PROGRAMS:
            return HttpResponse(status=204, headers={"Access-Control-Allow-Headers": "Authorization, Content-Type"})
        scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
        has_token = scheme.lower() == "bearer"
        user = owner_of(secret.strip()) if has_token else request.user
        if user and user.has_perm("catalog.view_krithi"):
            request.user = user
            return None
        if seconds := _seconds_to_wait(request):
            message = f"There have been too many requests from your address. Try again in {seconds} seconds."
            return _refuse(request, 429, message, {"Retry-After": str(seconds)})
        if not user:
            return _refuse(request, 401, "The token is unknown or was revoked.", {"WWW-Authenticate": "Bearer"})
        if settings.GRANTHA_PUBLIC:
            return None
        if user.is_authenticated:
            return _refuse(request, 403, "Your account has no role. An administrator can give you one.", {})
        if _is_page(request):
            return redirect_to_login(request.get_full_path(), reverse("admin:login"))
        message = "This catalogue is not public. Sign in, or send the header “Authorization: Bearer TOKEN”."
        return _refuse(request, 401, message, {"WWW-Authenticate": "Bearer"})


def _namespace(request: HttpRequest) -> str:
    return request.resolver_match.namespace if request.resolver_match else ""


def _is_page(request: HttpRequest) -> bool:
    return request.resolver_match is not None and (
        _namespace(request) == PAGES or request.resolver_match.view_name == "api:openapi-view"
    )


def _refuse(request: HttpRequest, status: int, message: str, headers: dict[str, str]) -> HttpResponse:
    if _is_page(request):
        response = render(request, "reader/problem.html", {"title": "Not just now", "advice": message}, status=status)
    else:
        response = JsonResponse({"detail": message}, status=status)
    for name, value in headers.items():
        response[name] = value
    return response


def _seconds_to_wait(request: HttpRequest) -> int:
    """Counts the request. Behind a trusted proxy, the server has already put the visitor's address in REMOTE_ADDR."""
    window, elapsed = divmod(int(time()), WINDOW_SECONDS)
    key = f"requests:{window}:{_network(request.META.get('REMOTE_ADDR', ''))}"
    cache.add(key, 0, 2 * WINDOW_SECONDS)
    return WINDOW_SECONDS - elapsed if cache.incr(key) > settings.GRANTHA_ANONYMOUS_RATE else 0


def _network(address: str) -> str:
    """One IPv6 subscriber has a whole /64."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv6Address):
        return str(parsed.ipv4_mapped or ipaddress.ip_network((parsed, 64), strict=False))
    return address
