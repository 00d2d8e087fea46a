"""Markers that follow their section, as in Haridasa songs: `|| ಪ ||`, `|| ಅ.ಪ. ||`, `|| ೧ ||`."""

import re
from dataclasses import replace

from .credits import is_credit
from .headings import Heading, read_heading
from .labels import read_label
from .markup import Line
from .writing import is_english, outline, script_of

BARS = r"(?:[|।/] ?[|।/]|[॥‖])"
CLOSING = re.compile(rf" ?(?:{BARS}|[|।]) ?(?P<mark>[^|।॥‖/]{{1,14}}?) ?(?:{BARS}|[|।])\.?$")
BARE_BARS = re.compile(rf" ?{BARS}$")
KINDS = re.compile(r"(?P<pallavi>p|plv?i?|tru|truv)|(?P<anupallavi>nu|nup|nuplv?i?)|(?P<charanam>c|crn(?:mu?)?)")
ANUPALLAVI = re.compile(r"[aAअஅఅಅഅ][. ]{0,2}(?:[pPपபపಪപ]a?\.?)?")


def read_closing_marker(text: str) -> tuple[str, Heading] | None:
    """The line without its marker, and the section that the marker names."""
    if text[-1] not in "|।॥‖/." or not (found := CLOSING.search(text, max(len(text) - 24, 0))):
        return None
    mark, digits = found["mark"], re.search(r"\d\d?", found["mark"])
    if ANUPALLAVI.fullmatch(mark):
        kind = "anupallavi"
    elif any(map(str.isalpha, mark)):
        kind = ((named := KINDS.fullmatch(outline(mark))) and named.lastgroup) or ""
    else:
        kind = "charanam" if digits else ""
    return (text[: found.start()], Heading(kind, digits and int(digits[0]), "", "name")) if kind else None


def with_headings_first(lines: list[Line]) -> list[Line]:
    """The same lines with a heading above each section whose marker follows it."""
    markers = {index: marker for index, line in enumerate(lines) if (marker := read_closing_marker(line.text))}
    openings = [index for index, (_, heading) in markers.items() if heading.kind == "pallavi"]
    if not openings:
        return lines
    rewritten: list[Line] = []
    done = 0
    for opening, limit in zip(openings, [*openings[1:], len(lines)], strict=True):
        script = script_of(markers[opening][0] or lines[opening - 1].text)
        start = opening - (not markers[opening][0])
        while start > done and not lines[start].gap and _is_sung(lines[start - 1], script):
            start -= 1
        if start < done or any(map(_is_heading, lines[max(start - 1, done) : opening + 1])):
            continue  # under a heading, the marker only repeats it, or is a cue for the refrain
        rewritten += lines[done:start]
        done = start
        for end, text, heading in _section_ends(lines, markers, opening, limit):
            section = [*lines[done:end], *([replace(lines[end], text=text)] if text else [])]
            first = next((place for place, line in enumerate(section) if _is_sung(line, script)), None)
            if first is None:
                break
            rewritten += [*section[:first], Line(f"{heading.kind} {heading.number or ''}".strip(), gap=True)]
            rewritten += section[first:]
            done = end + 1
        if done < len(lines):
            lines[done].rule = True  # the last marker ends the lyric
    return rewritten + lines[done:]


def _section_ends(
    lines: list[Line], markers: dict[int, tuple[str, Heading]], opening: int, limit: int
) -> list[tuple[int, str, Heading]]:
    """Where no stanza is numbered, bare bars end each."""
    limit = next((index for index in range(opening + 1, limit) if _is_heading(lines[index])), limit)
    ends = {index: markers[index] for index in range(opening, limit) if index in markers}
    if not any(heading.kind == "charanam" for _, heading in ends.values()):
        for index in range(max(ends) + 1, limit):
            if bars := BARE_BARS.search(lines[index].text):
                ends[index] = lines[index].text[: bars.start()], Heading("charanam", None, "", "name")
    return [(index, *end) for index, end in ends.items()]


def _is_heading(line: Line) -> bool:
    heading = read_heading(line)
    return heading is not None and heading.style in ("name", "marker")


def _is_sung(line: Line, script: str | None) -> bool:
    text = line.text
    return script_of(text) == script and not (
        is_english(text) or is_credit(text) or read_label(line)[0] or _is_heading(line)
    )
