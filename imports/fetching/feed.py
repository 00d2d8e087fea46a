"""Reads a Blogger feed, which gives many posts for one request."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from html import unescape
from typing import Any
from urllib.parse import urljoin
from uuid import UUID

from imports.fetching.addresses import origin_of
from imports.fetching.client import Request
from imports.fetching.failures import Failure, Final
from imports.fetching.pages import fetch_page, new_page, read_post
from imports.fetching.web import Web
from imports.links import BadLink, Link, canonical
from imports.models import StoredPage
from imports.parsing import Post, page_from_feed

ASKED_FOR = 150
MOST_BYTES = 40_000_000
FOOTER = re.compile(r"""<div\s+class=["']blogger-post-footer["']""")
LINK_TO_MORE = re.compile(r"""href=["']([^"'<>#]{0,2000})#more["']""")


@dataclass(frozen=True)
class Entry:
    link: Link
    title: str
    body: str | None  # None where the feed gives a summary, or stops at the jump break

    def as_page(self) -> StoredPage:
        html = page_from_feed(self.title, self.body or "")
        return new_page(self.link.id, self.link.url, html.encode(errors="replace"), from_feed=True)


@dataclass(frozen=True)
class FeedPage:
    entries: list[Entry]
    next_start: int  # 0 after the last page
    pages_left: float
    samples: dict[UUID, StoredPage] = field(default_factory=dict)  # some entries' own pages

    @property
    def bodies(self) -> dict[UUID, Entry]:
        return {entry.link.id: entry for entry in self.entries if entry.body is not None}

    def is_whole(self) -> bool | None:
        """Whether the sampled entries read as their own pages do. None if no sample had a lyric to compare."""
        bodies = self.bodies
        pairs = [(read_post(page), bodies[id]) for id, page in self.samples.items()]
        verdicts = [same_text(own, read_post(entry.as_page())) for own, entry in pairs if isinstance(own, Post)]
        return all(verdicts) if verdicts else None


def is_blogger(host: str) -> bool:
    return host.endswith(".blogspot.com")


def same_text(one: Post | Failure, other: Post | Failure) -> bool:
    if isinstance(one, Failure) or isinstance(other, Failure):
        return False
    return (one.lyrics, one.meaning, one.variants) == (other.lyrics, other.meaning, other.variants)


def read_feed(web: Web, site_url: str, start: int, *, sample: Callable[[UUID], bool]) -> FeedPage:
    """With the own pages of a few of the entries that `sample` admits."""
    origin = origin_of(site_url)
    url = f"{origin}/feeds/posts/default?alt=json&redirect=false&start-index={start}&max-results={ASKED_FOR}"
    feed = parse_feed(
        web.get(Request(url, most_bytes=MOST_BYTES), leave_host=False).content, host=web.host, start=start
    )
    # A cut at a break shows in the shortest, and a cut at some length in the longest.
    entries = sorted((it for id, it in feed.bodies.items() if sample(id)), key=lambda it: len(it.body or ""))
    for link in dict.fromkeys(entries[at].link for at in (0, len(entries) // 2, -1) if entries):
        with suppress(Failure):
            feed.samples[link.id] = fetch_page(web, link.id, origin + link.url.removeprefix(origin_of(link.url)), None)
    return feed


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
            yield Entry(link, str(entry["title"]["$t"]), _whole_body(entry.get("content", {}), link))


def _whole_body(content: Mapping[str, Any], link: Link) -> str | None:
    if not isinstance(body := content.get("$t"), str):
        return None
    for target in LINK_TO_MORE.findall(body):
        with suppress(BadLink, ValueError):
            if canonical(urljoin(link.url, unescape(target))).id == link.id:
                return None
    return FOOTER.split(body, maxsplit=1)[0]
