"""Finds the headings that only their position gives away."""

import re
from dataclasses import replace

from .blocks import Row
from .credits import is_credit
from .headings import Heading, read_heading, read_raga
from .labels import CONTROL
from .markup import Line
from .writing import is_english, outline, script_of

SHORT_LINE = re.compile(
    r"(?P<name>[^\s\d:(|,!?.]{3,22}(?: [^\s\d:|,!?]{2,22}){0,2}?)[- ]{0,3}(?P<number>\d\d?[a-z]?)? ?:?"
)


def with_unknown_headings(rows: list[Row], start: int, *, ragamalika: bool) -> list[Row]:
    """The rows, with a heading for each short line that stands as the lyric's own headings do."""
    known = [index for index in range(start, len(rows) - 1) if _stands_alone(rows[index])]
    if not known:
        return rows
    model, under = rows[known[0]].line, rows[known[0] + 1].line
    refrain, rows = outline(under.text), list(rows)
    for index in range(known[0] + 2, len(rows) - 1):
        above, row, below = rows[index - 1 : index + 2]
        if row.heading or _stands_alone(above) or not (found := SHORT_LINE.fullmatch(row.line.text)):
            continue
        if _is_other_matter(row.line, below, ragamalika) or refrain.startswith(outline(found["name"])):
            continue
        is_set_like_them = below.line.gap if under.gap else row.line.gap and not below.line.gap
        is_marked = found["number"] or row.line.text.endswith(":") or (model.lead and row.line.lead == row.line.text)
        if is_set_like_them and (is_marked or _is_odd_one_out(row.line, rows[index + 1 : index + 3], under.gap)):
            rows[index] = replace(row, heading=_guess(found, row.line.text))
    return rows


def _stands_alone(row: Row) -> bool:
    return bool(row.heading and row.heading.style in ("name", "guess") and not row.heading.text)


def _is_other_matter(line: Line, below: Row, ragamalika: bool) -> bool:
    if line.link or line.rule or below.line.rule or (below.heading and below.heading.style != "bare"):
        return True
    if is_english(below.line.text) or not script_of(below.line.text) or below.line.text.startswith("("):
        return True
    return bool(is_credit(line.text) or CONTROL.fullmatch(line.text) or read_raga(line.text, ragamalika=ragamalika))


def _is_odd_one_out(line: Line, below: list[Row], is_paragraph: bool) -> bool:
    """A word or two above a stanza of full lines. With the stanza's own lines, only a single word stands out."""
    is_stanza = len(below) > 1 and not below[1].line.gap
    words = line.text.count(" ") + 1
    if len(below[0].line.text) < 1.5 * len(line.text) or line.text.endswith("-"):
        return False
    if is_paragraph:
        return (line.gap and words <= 2 and (is_stanza or words == 1)) or (words == 1 and is_stanza)
    return words == 1 and below[0].line.text.count(" ") >= 2


def _guess(found: re.Match[str], text: str) -> Heading:
    """A name with a word beside it, such as "mudrA caraNam", keeps its type."""
    number = int(found["number"].rstrip("abcdefghijklmnopqrstuvwxyz")) if found["number"] else None
    named = (read_heading(Line(word)) for word in reversed(found["name"].split()))
    kind = next((heading.kind for heading in named if heading and heading.style == "name"), "unknown")
    return Heading(kind if kind != "pallavi" else "unknown", number, "", "guess", label=text.rstrip(": "))
