"""Lists a site's pages from its sitemaps, as sitemaps.org describes them."""

import io
import zlib
from collections.abc import Iterator
from contextlib import suppress
from uuid import UUID

from lxml import etree

from imports.fetching.addresses import origin_of
from imports.fetching.client import Request, gunzip
from imports.fetching.failures import Failure, Final, Gone
from imports.fetching.web import Web
from imports.links import BadLink, Link, canonical

MOST_BYTES = 52_428_800  # the protocol's limit
MOST_FILES = 50
MOST_PAGES = 50_000
GZIP = b"\x1f\x8b"


class NoSitemap(Final):
    pass


def read_sitemaps(web: Web, site_url: str) -> list[Link]:
    """Those that robots.txt names, or else /sitemap.xml. Only the site's own pages that we may fetch are listed."""
    origin = origin_of(site_url)
    rules = web.rules_of(origin)
    files = [link.url for link in _own(web, list(rules.robots.sitemaps))] or [f"{origin}/sitemap.xml"]
    pages: dict[UUID, Link] = {}
    found_any = False
    for file in files:  # an index adds to them
        try:
            kind, urls = parse_sitemap(web.get(Request(file, most_bytes=MOST_BYTES), leave_host=False).content)
        except (Gone, NoSitemap):
            continue
        found_any = True
        if kind == "sitemapindex":
            known = set(files)
            files += dict.fromkeys(link.url for link in _own(web, urls) if link.url not in known)
        else:
            pages |= {link.id: link for link in _own(web, urls) if rules.allow(link.url)}
        if len(files) > MOST_FILES or len(pages) > MOST_PAGES:
            raise Final(f"The site has more than {MOST_FILES} sitemaps or {MOST_PAGES:,} pages.")
    if not found_any:
        raise NoSitemap("The site has neither a Blogger feed nor a sitemap. Upload a list of its links instead.")
    return list(pages.values())


def parse_sitemap(content: bytes) -> tuple[str, list[str]]:
    """Its root's name, `urlset` or `sitemapindex`, and its addresses."""
    urls, kind = [], ""
    try:
        content = gunzip(content, MOST_BYTES) if content.startswith(GZIP) else content
        for event, element in etree.iterparse(io.BytesIO(content.lstrip()), ("start", "end"), resolve_entities=False):
            name = str(element.tag).rpartition("}")[2]
            kind = kind or name
            if kind not in ("urlset", "sitemapindex"):
                break
            if event == "end" and name in ("url", "sitemap"):
                urls.append(element.findtext("{*}loc", ""))
                element.clear()
            if len(urls) > MOST_PAGES:
                raise Final(f"The site has more than {MOST_PAGES:,} pages.")
    except (etree.XMLSyntaxError, OSError, EOFError, zlib.error) as error:
        if kind or content.startswith(GZIP):
            raise Failure("The site's sitemap is cut short or damaged.") from error
    if kind not in ("urlset", "sitemapindex"):
        raise NoSitemap("The site's answer is not a sitemap.")
    return kind, urls


def _own(web: Web, urls: list[str]) -> Iterator[Link]:
    for url in urls:
        with suppress(BadLink):
            if (link := canonical(url)).host == web.host:
                yield link
