"""Django's limits on a form are raised to hold a long lyric. Someone who has not signed in gets far less."""

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse

from catalog.tokens import owner_of
from grantha.web import Respond

MOST_BYTES, MOST_FIELDS = 2**20, 1000
SEPARATED = "application/x-www-form-urlencoded"


def small_unless_signed_in(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponse:
        if _is_large(request) and not _is_known(request):
            raise RequestDataTooBig("The request is too large for someone who has not signed in.")
        return respond(request)

    return middleware


def _is_large(request: HttpRequest) -> bool:
    """Fields are counted by their separators, since parsing them is the cost to be spared."""
    length = request.META.get("CONTENT_LENGTH", "")
    if str(length).isdecimal() and int(length) > MOST_BYTES:
        return True
    separator = "&" if request.content_type == SEPARATED else (request.content_params or {}).get("boundary")
    posted = request.body.count(separator.encode()) if separator else 0
    return posted + request.META.get("QUERY_STRING", "").count("&") > MOST_FIELDS


def _is_known(request: HttpRequest) -> bool:
    scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
    return request.user.is_authenticated or (scheme.lower() == "bearer" and owner_of(secret.strip()) is not None)
