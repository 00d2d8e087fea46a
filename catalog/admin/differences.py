"""Two texts, with the words in which they differ marked."""

import re

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from rapidfuzz.distance import Indel


def word_changes(before: str, after: str) -> tuple[SafeString, SafeString]:
    """Both texts, with just the words that go struck out and those that come marked."""
    old, new = re.split(r"(\s+)", before), re.split(r"(\s+)", after)
    steps = Indel.opcodes(old, new)
    return (
        _wrapped("del", [("".join(old[step.src_start : step.src_end]), step.tag) for step in steps]),
        _wrapped("ins", [("".join(new[step.dest_start : step.dest_end]), step.tag) for step in steps]),
    )


def _wrapped(element: str, stretches: list[tuple[str, str]]) -> SafeString:
    parts = [
        format_html("<{0}>{1}</{0}>", element, text) if text.strip() and step != "equal" else escape(text)
        for text, step in stretches
    ]
    return SafeString("".join(parts))
