"""What all Blogger sites share: the page around a post, and the same post as a feed carries it."""

import re
from html import escape

from rapidfuzz import fuzz

from catalog.matching.sounds import sound_key

from .markup import Line, plain_text, read_lines
from .post import NotAKrithi, Post

POST_BODY = re.compile(r"""<div\b[^<>]{0,300}?\bclass=["'](?:[\w-]{1,40} ){0,5}post-body[ "'][^<>]{0,500}>""")
POST_END = re.compile(r"""<div\b[^<>]{0,300}?\b(?:class|id)=["'](?:post-footer|post-bottom|comments|blog-pager)[ "']""")
POST_TITLE = re.compile(r"""<h[1-3]\b[^<>]{0,300}?\bclass=["']post-title[ "'][^<>]{0,300}>""")
LISTING = re.compile(r"'pageType': '(?:index|archive)'")
INDEX_PAGE = "This is a label or index page that lists posts, not the page of one krithi."
TITLE_PARTS = re.compile(r" [-–—] ")
KRITI_OF = re.compile(r"(?P<composer>.{3,40}?)(?: (?P<language>Sanskrit|Tamil|Telugu))? Kr[iu]?th?i", re.I)
TYPING_SLIP = 85
"""A name this much like the blog's composer is his, mistyped."""
RAGA_OF = re.compile(r"Raa?gam? (?!malika)(.+)|(.+) Raa?gam?|(.*Raa?ga ?malika)", re.I)


def page_from_feed(title: str, body: str) -> str:
    """A feed entry as a page that reads the same as the post's own."""
    return (
        f"<!DOCTYPE html><html><head><meta charset='utf-8'><title>{escape(title)}</title></head><body>"
        f"<h3 class='post-title entry-title'>{escape(title)}</h3>"
        f"<div class='post-body entry-content'>{body}</div><div class='post-footer'></div></body></html>"
    )


def read_post(html: str) -> tuple[str, list[Line]]:
    """The post's title and lines. Cutting it out first skips the sidebars, the comments and most of the work."""
    body = POST_BODY.search(html)
    if not body:
        return "", read_lines(html)
    end = POST_END.search(html, body.end())
    if POST_BODY.search(html, end.end() if end else body.end()) or LISTING.search(html):
        raise NotAKrithi(INDEX_PAGE)
    title = POST_TITLE.search(html, 0, body.start())
    heading = plain_text(html[title.end() : body.start()].partition("</h")[0]) if title else ""
    return heading, read_lines(html[body.end() : end.start() if end else None])


def fill_from_title(post: Post, title: str, *, composer: str) -> Post:
    """Fill blanks from a title like "Composer Kriti - Song - Raga Name", on a blog devoted to `composer`."""
    parts = TITLE_PARTS.split(title[:300])
    credit = KRITI_OF.fullmatch(parts[0])
    named = credit["composer"] if credit else composer
    is_slip = sound_key(named) != sound_key(composer) and fuzz.ratio(named, composer) >= TYPING_SLIP
    post.composer = composer if is_slip else named
    post.language = credit["language"] if credit else None
    parts = [
        part for part in parts if part and not KRITI_OF.fullmatch(part) and not part.endswith("Vaibhavam")
    ] or parts[1:]
    ragas = [found for part in parts[1:] if (found := RAGA_OF.fullmatch(part))]
    post.title = post.title or (parts[0] if parts else None)
    post.raga = post.raga or (ragas[0][ragas[0].lastindex or 0] if ragas else None)
    return post
