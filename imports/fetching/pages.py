"""The page store, and reading a post from what it holds."""

import logging
import re
import zlib
from collections.abc import Iterable
from http import HTTPStatus
from urllib.parse import urlsplit
from uuid import UUID

from django.utils import timezone

from catalog.errors import describe_unexpected
from imports.fetching.client import Request
from imports.fetching.failures import Gone, NoKrithi
from imports.fetching.web import Web
from imports.models import StoredPage
from imports.parsing import PDF, NotAKrithi, Post, parse_page
from imports.parsing.sites import reader_for

READABLE = {"text/html", "application/xhtml+xml", "text/plain"}
HOME_PAGE = re.compile(r"/?(?:(?:index|default|home)\.\w{3,5})?", re.I)

logger = logging.getLogger(__name__)


def fetch_page(web: Web, id: UUID, url: str, stored: StoredPage | None) -> StoredPage:
    """The page as it now is, unsaved. With a `stored` copy, the site is asked only whether it has changed."""
    conditions = {"If-None-Match": stored.etag, "If-Modified-Since": stored.last_modified} if stored else {}
    reply = web.get(Request(url, {name: value for name, value in conditions.items() if value}))
    if _is_home_page(reply.url) and not _is_home_page(url):
        raise Gone("The link is dead: it leads to a home page.")
    if stored and reply.status == HTTPStatus.NOT_MODIFIED:
        return stored
    if (kind := reply.content_type.get_content_type()) not in READABLE:
        is_pdf = kind == "application/pdf" or reply.content.startswith(b"%PDF-")
        raise NoKrithi(PDF if is_pdf else "The link leads to a file that is not a web page.")
    return new_page(
        id,
        url if _has_only_moved(url, reply.url) else reply.url,
        reply.content,
        charset=_tidy(reply.content_type.get_content_charset("")),
        etag=_tidy(reply.headers.get("ETag", "")),
        last_modified=_tidy(reply.headers.get("Last-Modified", "")),
    )


def new_page(id: UUID, url: str, content: bytes, **details: object) -> StoredPage:
    return StoredPage(id=id, url=url, content=zlib.compress(content), **details)


def store_pages(pages: Iterable[StoredPage], *, unread: bool = False) -> None:
    for page in (pages := list(pages)):
        page.fetched_at, page.unread = timezone.now(), unread
    fields = ["url", "fetched_at", "content", "charset", "etag", "last_modified", "from_feed", "unread"]
    StoredPage.objects.bulk_create(pages, update_conflicts=True, unique_fields=["id"], update_fields=fields)


def read_post(page: StoredPage) -> Post | NoKrithi:
    """A fault in a reader is one more reason that a page gives no post, and costs no other page anything."""
    try:
        return parse_page(zlib.decompress(page.content), page.url, charset=page.charset)
    except NotAKrithi as reason:
        return NoKrithi(str(reason))
    except Exception as error:
        logger.exception("A page could not be read: %s", page.url)
        return NoKrithi(describe_unexpected(error))


def _is_home_page(url: str) -> bool:
    """A query such as ?p=12 can name a song; Blogger's ?m=1 names only a layout."""
    parts = urlsplit(url)
    return bool(HOME_PAGE.fullmatch(parts.path)) and parts.query in ("", "m=0", "m=1")


def _has_only_moved(url: str, to: str) -> bool:
    """A known site at a new host still needs its own reader."""
    old, new = urlsplit(url), urlsplit(to)
    return old.path == new.path and not reader_for(new.hostname or "")


def _tidy(header: str) -> str:
    """Only what can be stored and sent back as it is."""
    return header.strip() if header.isascii() and header.isprintable() and len(header) < 500 else ""
