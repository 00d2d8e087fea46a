"""The scripts of a post spell the same song, so each is a check on the others."""

import re
from collections import Counter
from itertools import accumulate
from statistics import median

from .lyric import Lyric, Part
from .writing import syllables

PRONUNCIATION_DIGIT = re.compile(r"[\u0b80-\u0bff][1-4¹²³⁴₁-₄]")
# Prose is spelled as ordinary Tamil, and does not open with a refrain cue.
SURELY_SUNG = re.compile(rf"{PRONUNCIATION_DIGIT.pattern}|^\([^()]{{1,20}}\)$")
LENGTH_RATIO = 1.4
LENGTH_SLACK = 8
"""Syllables: about a refrain cue, which one script may have and another lack."""


def trim_tamil_prose(tamil: Lyric, other: Lyric) -> None:
    """Tamil prose can follow the Tamil lyric with no heading: end the lyric where another script's ends."""
    before = sum(len(part.lines) for part in tamil.parts)
    count = len(other.parts)
    if _kinds(tamil)[:count] == _kinds(other) and _is_prose_copy(tamil.parts[count:], tamil.parts[:count]):
        del tamil.parts[count:]
    last = tamil.parts[-1]
    if len(tamil.parts) == len(other.parts):
        wanted = syllables(other.parts[-1].text)
    else:
        wanted = sum(syllables(part.text) for part in other.parts) - sum(syllables(p.text) for p in tamil.parts[:-1])
    sizes = list(accumulate(syllables(line.text) for line in last.lines))

    def misfit(kept: int) -> float:
        in_paragraph = kept < len(sizes) and not last.lines[kept].gap
        return abs(sizes[kept - 1] - wanted) + in_paragraph * (wanted / 2 + LENGTH_SLACK)

    ends = [kept for kept in range(1, len(sizes)) if not SURELY_SUNG.search(last.lines[kept].text)]
    del last.lines[min([len(sizes), *ends], key=misfit) :]
    if sum(len(part.lines) for part in tamil.parts) < before:
        tamil.left_out.clear()  # they were notes on the prose
        tamil.prose.clear()


def disagreements(lyrics: list[Lyric]) -> list[str]:
    """Warnings about scripts whose sections differ from most, or are far longer or shorter."""
    usual = Counter(map(_kinds, lyrics)).most_common(1)[0][0]
    alike = [lyric for lyric in lyrics if _kinds(lyric) == usual]
    warnings = [
        f"The scripts disagree on the sections: {lyric.script.title()} has {_describe(_kinds(lyric))}, "
        f"but {alike[0].script.title()} has {_describe(usual)}."
        for lyric in lyrics
        if _kinds(lyric) != usual
    ]
    for parts in zip(*(lyric.parts for lyric in alike), strict=True):
        sizes = [syllables(part.text) for part in parts]
        typical = sizes[0] if len(sizes) == 2 else median(sizes)
        for lyric, part, size in zip(alike, parts, sizes, strict=True):
            if max(size, typical) > max(min(size, typical) * LENGTH_RATIO, min(size, typical) + LENGTH_SLACK):
                name = f"{part.kind.replace('_', ' ')} {part.number or ''}".strip()
                length = "longer" if size > typical else "shorter"
                warnings.append(f"The {name} is far {length} in {lyric.script.title()} than in the other scripts.")
    return warnings


def _is_prose_copy(extra: list[Part], lyric: list[Part]) -> bool:
    """Whether the extra sections go through the lyric's headings again, in ordinary Tamil."""
    headings = {(part.kind, part.number) for part in lyric}
    return all((part.kind, part.number) in headings and not PRONUNCIATION_DIGIT.search(part.text) for part in extra)


def _kinds(lyric: Lyric) -> tuple[str, ...]:
    return tuple(part.kind for part in lyric.parts)


def _describe(kinds: tuple[str, ...]) -> str:
    return ", ".join(f"{count} {kind.replace('_', ' ')}" for kind, count in Counter(kinds).items())
