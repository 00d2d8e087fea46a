"""HTML to post: one small reader a site, over one section splitter. Nothing here imports Django."""

from .blogger import page_from_feed
from .page import MAX_BYTES, PDF, page_text, parse_page
from .post import NotAKrithi, Post, Section
from .typed import read_typed, split_lyrics

__all__ = [
    "MAX_BYTES",
    "PDF",
    "NotAKrithi",
    "Post",
    "Section",
    "page_from_feed",
    "page_text",
    "parse_page",
    "read_typed",
    "split_lyrics",
]
