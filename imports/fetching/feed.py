"""Reads a Blogger feed, which gives many posts for one request."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from imports.fetching.addresses import origin_of
from imports.fetching.client import Request
from imports.fetching.errands import Errand
from imports.fetching.failures import Final
from imports.fetching.pages import new_page
from imports.fetching.web import Web
from imports.links import BadLink, Link, canonical
from imports.models import StoredPage
from imports.parsing import page_from_feed

ASKED_FOR = 150
MOST_BYTES = 40_000_000


@dataclass(frozen=True)
class Entry:
    link: Link
    title: str
    body: str | None  # None where the feed gives only a summary

    def as_page(self) -> StoredPage:
        html = page_from_feed(self.title, self.body or "")
        return new_page(self.link.id, self.link.url, html.encode(errors="replace"))


@dataclass(frozen=True)
class FeedPage:
    entries: list[Entry]
    next_start: int  # 0 after the last page
    pages_left: float


def is_blogger(host: str) -> bool:
    return host.endswith(".blogspot.com")


def read_feed(web: Web, site_url: str, start: int) -> Errand[FeedPage]:
    url = f"{origin_of(site_url)}/feeds/posts/default?alt=json&start-index={start}&max-results={ASKED_FOR}"
    reply = yield from web.get(Request(url, most_bytes=MOST_BYTES, urgent=True), leave_host=False)
    return parse_feed(reply.content, host=canonical(url).host, start=start)


def parse_feed(content: bytes, *, host: str, start: int) -> FeedPage:
    try:
        feed = json.loads(content)["feed"]
        given = feed.get("entry", [])
        entries = list(_entries(given, host))
        # Pages come back shorter than asked, so only the entries received say where the next begins.
        left = int(feed["openSearch$totalResults"]["$t"]) - (start - 1 + len(given))
        if not entries or left <= 0:
            return FeedPage(entries, 0, 0)
        return FeedPage(entries, start + len(given), left / len(given))
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise Final("The site's answer is not a Blogger feed.") from error


def _entries(given: list[Any], host: str) -> Iterator[Entry]:
    """A feed speaks only for its own site's pages."""
    for entry in given:
        try:
            link = canonical(next((link["href"] for link in entry["link"] if link["rel"] == "alternate"), ""))
        except BadLink:
            continue
        if link.host == host:
            body = entry.get("content", {}).get("$t")
            yield Entry(link, str(entry["title"]["$t"]), body if isinstance(body, str) else None)
