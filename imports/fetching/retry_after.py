"""Reads a site's request to be left alone for a while."""

import re
from contextlib import suppress
from http import HTTPStatus

from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from imports.fetching.client import Reply
from imports.fetching.redirects import target_of

UNSTATED_SECONDS = 30.0
SHORTEST_SECONDS = 1.0
LONGEST_SECONDS = 6 * 3600.0
# Blogger refuses by redirecting to Google's captcha, which is not worth asking for. Pauses double while it goes on.
CAPTCHA = re.compile(r"https?://(?:www|ipv[46])\.google\.com/sorry/")
CAPTCHA_SECONDS = 5.0


def pause_asked(reply: Reply) -> float:
    """In seconds; 0 when the reply asks for none."""
    if CAPTCHA.match(target_of(reply)):
        return CAPTCHA_SECONDS
    if reply.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        with suppress(InvalidHeader, ValueError, OverflowError):
            stated = Retry().parse_retry_after(reply.headers.get("Retry-After", ""))
            return min(max(stated, SHORTEST_SECONDS), LONGEST_SECONDS)
    return UNSTATED_SECONDS if reply.status == HTTPStatus.TOO_MANY_REQUESTS else 0.0
