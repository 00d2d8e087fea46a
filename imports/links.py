"""A page's identity: every way of writing its link gives the same id."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qs, quote, urlsplit
from uuid import UUID

import idna

from catalog.errors import Refusal
from catalog.ids import derive

LONGEST_LINK = 2000
USUAL_PORTS = {"http": 80, "https": 443}
BLOGGER_VIEW_OPTIONS = ("m", "showcomment")
NOT_A_LINK = "is not a web address"

_PARTS = re.compile(r"(?:([a-z][a-z0-9+.-]*):(?!\d+/))?(//)?([^/?#]*)([^?#]*)\??([^#]*)#?(.*)", re.I | re.S)
_SECOND_LINK = re.compile(r"[\s,;|](?:https?://|www\.)", re.I)
_HOST = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}|\[[0-9a-f:.]+\]")
_DOMAIN_OR_ADDRESS = re.compile(r".+\.[a-z][a-z0-9-]+(?::\d+)?|\d+(?:\.\d+){3}(?::\d+)?")
_BLOGGER = re.compile(r"(?:www\.)?([^.]+)\.blogspot\.(?:com|[a-z]{2}|com?\.[a-z]{2})")
_GOOGLE = re.compile(r"(?:www\.)?google\.(?:com|[a-z]{2}|com?\.[a-z]{2})")
_PLAIN = re.compile(r"[A-Za-z0-9/._~=&-]*")
_PERCENT = re.compile(r"%([0-9a-fA-F]{2})?")
_UNRESERVED = re.compile(r"[A-Za-z0-9._~'()!*-]")


class BadLink(Refusal):
    def __init__(self, problem: str) -> None:
        super().__init__(f"The link {problem}.")


class Link(NamedTuple):
    url: str  # to fetch and to show; it keeps the scheme and `www.`, which a site may need
    host: str  # its source's
    id: UUID  # its page's key


def canonical(text: str) -> Link:
    text = text.strip()
    if text.startswith("<") and text.endswith(">"):
        text = text[1:-1]
    if len(text) > LONGEST_LINK:
        raise BadLink(f"is longer than {LONGEST_LINK:,} characters")
    if _SECOND_LINK.search(text):
        raise BadLink("cell holds two links, or other text before its link")
    parts = _PARTS.match(text)
    assert parts
    given_scheme, slashes, authority, path, query, fragment = parts.groups()
    scheme = (given_scheme or "https").lower()
    if scheme not in USUAL_PORTS:
        raise BadLink("does not begin with http:// or https://")
    host = _host(authority, scheme)
    # Without a scheme, "c1007.shtml" and "N/A" must not pass for sites.
    if not (slashes if given_scheme else (path or query) and _DOMAIN_OR_ADDRESS.fullmatch(host)):
        raise BadLink(NOT_A_LINK)
    if path == "/url" and _GOOGLE.fullmatch(host):  # as copied from Google's Docs, Sheets, mail or results
        given = parse_qs(query.replace("&amp;", "&"))
        if targets := [target for target in given.get("url", []) + given.get("q", []) if "://" in target]:
            return canonical(targets[0])
    if " " in path and re.search(r"\.s?html? ", path):
        raise BadLink("is followed by other text")
    path, query, fragment = _without_dots(_escaped(path or "/")), _escaped(query), _escaped(fragment)
    if blog := _BLOGGER.fullmatch(host):
        host, fragment = f"{blog[1]}.blogspot.com", ""
        options = [] if path.endswith(".html") else query.split("&")
        query = "&".join(option for option in options if option.partition("=")[0].lower() not in BLOGGER_VIEW_OPTIONS)
    rest = path + (query and f"?{query}") + (fragment and f"#{fragment}")
    if len(scheme) + len("://") + len(host) + len(rest) > LONGEST_LINK:
        raise BadLink(f"is longer than {LONGEST_LINK:,} characters")
    site = host.removeprefix("www.")
    return Link(f"{scheme}://{host}{rest}", site, derive("row", site + rest))


def is_link(text: str) -> bool:
    try:
        canonical(text)
    except BadLink:
        return False
    return True


@lru_cache(maxsize=256)
def _host(authority: str, scheme: str) -> str:
    """Lower case and ASCII, with its port unless that is the scheme's usual one."""
    if authority.endswith(":"):  # as in http://http://example.org
        raise BadLink(NOT_A_LINK)
    if "@" in authority:
        raise BadLink("holds a user name or password")
    try:
        parts = urlsplit(f"//{authority}")
        host, port = (parts.hostname or "").removesuffix("."), parts.port
        if not host.isascii():
            host = idna.encode(host, uts46=True).decode()
    except ValueError as error:
        raise BadLink(NOT_A_LINK) from error
    host = f"[{host}]" if ":" in host else host
    if len(host) > 253 or not _HOST.fullmatch(host):
        raise BadLink(NOT_A_LINK)
    return host if port in (None, USUAL_PORTS[scheme]) else f"{host}:{port}"


def _escaped(part: str) -> str:
    """One spelling of each character, as in RFC 3986 section 6.2.2."""
    if _PLAIN.fullmatch(part):
        return part
    return _PERCENT.sub(_respell, quote(part, safe="%/:@!$&'()*+,;=?", errors="replace"))


def _respell(escape: re.Match[str]) -> str:
    character = chr(int(escape[1] or "25", 16))
    return character if _UNRESERVED.fullmatch(character) else f"%{ord(character):02X}"


def _without_dots(path: str) -> str:
    if "/." not in path:
        return path
    kept: list[str] = []
    for segment in path.split("/")[1:]:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    return "/" + "/".join([*kept, ""] if segment in (".", "..") else kept)
