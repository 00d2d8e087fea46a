"""Asking before something large or final."""

from typing import Any

from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.http import HttpRequest, HttpResponse

from catalog.admin.base import ListAdmin, own_address

# With `select_across`, a list's action is for everything that its filters match, not just the ticked page.
CARRIED = ("action", "select_across", ACTION_CHECKBOX_NAME)


def is_confirmed(request: HttpRequest) -> bool:
    return "confirmed" in request.POST


def ask(admin: ListAdmin, request: HttpRequest, *, title: str, text: str, button: str, **context: Any) -> HttpResponse:
    """The answer is posted to the same address. `back` is where Cancel leads, and `asks_reason` adds that field."""
    carried = [(name, value) for name in CARRIED for value in request.POST.getlist(name)]
    back = own_address(request, request.POST.get("next")) or request.get_full_path()
    context = {"back": back, "text": text, "button": button, "carried": carried} | context
    return admin.render(request, "admin/imports/confirm.html", title=title, **context)
