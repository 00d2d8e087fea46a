"""Follows redirects one hop at a time, so that every policy sees each."""

from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urljoin

from imports.fetching.addresses import normalised
from imports.fetching.client import Reply, Request
from imports.fetching.failures import Final

MOST_REDIRECTS = 5
REDIRECTS = {301, 302, 303, 307, 308}


class TooManyRedirects(Final):
    pass


def follow(request: Request, send: Callable[[Request], Reply]) -> Reply:
    for _ in range(MOST_REDIRECTS + 1):
        reply = send(request)
        if not (url := target_of(reply)):
            return reply
        request = replace(request, url=url)
    raise TooManyRedirects(f"The link redirects more than {MOST_REDIRECTS} times.")


def target_of(reply: Reply) -> str:
    """Empty unless the reply is a redirect."""
    if reply.status not in REDIRECTS or "Location" not in reply.headers:
        return ""
    # http.client reads headers as Latin-1, and sites write UTF-8 in them.
    location = reply.headers["Location"].encode("latin-1").decode("utf-8", "replace")
    try:
        return normalised(urljoin(reply.url, location))
    except ValueError as error:
        raise Final("The link redirects to an address that is not valid.") from error
