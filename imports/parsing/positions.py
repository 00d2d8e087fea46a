"""Finds the headings that only their position gives away."""

import re
from dataclasses import replace

from .blocks import Row
from .credits import is_credit
from .headings import OPENING_KINDS, Heading, kind_named_in, read_raga
from .labels import CONTROL, POST_FOOTER, VERSION_NOTE
from .markup import Line
from .writing import is_english, outline, script_of, sounds_sung

SHORT_LINE = re.compile(
    r"(?:\d\d?(?:st|nd|rd|th)? )?(?P<name>[^\s\d:(\[|,!?]{1,22}(?: [^\s\d:|,!?]{1,22}){0,3}?)(?<![.…])"
    r"[- ]{0,3}(?:(?P<number>\d\d?)[a-z]?)? ?:?"
)
RUN_IN = re.compile(r"(?P<label>(?P<name>[^\s\d:(]{3,22})(?: ?(?P<number>\d\d?))?) ?: (?P<text>.+)")


def with_unknown_headings(rows: list[Row], start: int, *, ragamalika: bool) -> list[Row]:
    """The rows, with a heading for each short line that stands as the lyric's own headings do."""
    known = [index for index in range(start, len(rows) - 1) if _stands_alone(rows[index])]
    if not known:
        runs_in = start < len(rows) and RUN_IN.fullmatch(rows[start].line.text)
        return rows[:start] + [_with_run_in_heading(row) for row in rows[start:]] if runs_in else rows
    model, under = rows[known[0]], rows[known[0] + 1].line
    refrain, rows = outline(under.text), list(rows)
    lacks_opening = under.gap and model.heading and model.heading.kind not in OPENING_KINDS
    is_packed = not any(rows[index].line.gap for index in known[1:] or range(known[0] + 1, len(rows)))
    for index in range(0 if lacks_opening else known[0] + 2, len(rows) - 1):
        row, below = rows[index : index + 2]
        is_taken = row.heading and (row.heading.style != "digit" or ragamalika)
        if is_taken or (index and _stands_alone(rows[index - 1])) or not (found := SHORT_LINE.fullmatch(row.line.text)):
            continue
        if _is_other_matter(row.line, below, ragamalika) or refrain.startswith(outline(found["name"]) or "?"):
            continue
        text, is_paragraph = row.line.text, under.gap and below.line.gap
        is_name = (" " not in text or VERSION_NOTE.fullmatch(text)) and kind_named_in(text)
        is_set_like_them = is_paragraph or (row.line.gap and not below.line.gap) or (is_packed and is_name)
        is_marked = is_name or found["number"] or text.endswith(":") or (model.line.lead and row.line.lead == text)
        if is_set_like_them and (is_marked or _is_odd_one_out(row.line, rows[index + 1 : index + 3], is_paragraph)):
            rows[index] = replace(row, heading=_guess(found, text.rstrip(": ")))
    return rows


def _with_run_in_heading(row: Row) -> Row:
    """Where the headings are written "pallavi: words", so is one that is not understood."""
    line = row.line
    if row.heading or not line.gap or not (found := RUN_IN.fullmatch(line.text)):
        return row
    if _is_credit_or_control(line.text) or not sounds_sung(found["text"]):
        return row
    return replace(row, heading=_guess(found, found["label"], found["text"]))


def _stands_alone(row: Row) -> bool:
    return bool(row.heading and row.heading.style in ("name", "number", "guess") and not row.heading.text)


def _is_credit_or_control(text: str) -> bool:
    return bool(is_credit(text) or CONTROL.fullmatch(text) or POST_FOOTER.fullmatch(text))


def _is_other_matter(line: Line, below: Row, ragamalika: bool) -> bool:
    if line.link or line.rule or below.line.rule or (below.heading and below.heading.style != "bare"):
        return True
    if is_english(below.line.text) or not script_of(below.line.text) or below.line.text.startswith("("):
        return True
    return _is_credit_or_control(line.text) or bool(read_raga(line.text, ragamalika=ragamalika))


def _is_odd_one_out(line: Line, below: list[Row], is_paragraph: bool) -> bool:
    """A word or two above a stanza of full lines. With the stanza's own lines, only a single word stands out."""
    if not script_of(line.text) or line.text.endswith("-"):
        return False
    is_stanza = len(below) > 1 and not below[1].line.gap
    words = sum(not word.isdecimal() for word in line.text.split())
    is_shorter = len(below[0].line.text) >= 1.5 * len(line.text)
    if not is_paragraph:
        return words == 1 and is_shorter and below[0].line.text.count(" ") >= 2
    if words == 1:
        return (line.gap and is_stanza) or (is_shorter and (line.gap or is_stanza))
    return words == 2 and line.gap and is_stanza and is_shorter


def _guess(found: re.Match[str], label: str, text: str = "") -> Heading:
    """A name with a word beside it, such as "mudrA caraNam", keeps its type."""
    kind = kind_named_in(found["name"])
    number = int(found["number"]) if found["number"] else None
    return Heading(kind if kind and kind != "pallavi" else "unknown", number, text, "guess", label=label)
