"""Credits given one to a line, as in "raagam: kaapi" or "రాగం : కాపి"."""

import re

from .headings import is_plain_heading
from .markup import Line
from .post import Post
from .writing import is_english, outline, sounds_sung

ENGLISH_NAMES = {
    "title": r"song|title",
    "composer": r"composer|composed by",
    "language": r"language",
    "form": r"form|type",
    "deity": r"deity",
    "temple": r"temple",
}
# Patterns over `outline`, so that one entry covers every script and spelling.
RAGA, TALA = r"i?rk(?:mu?)?", r"tl(?:mu?)?"
INDIAN_NAMES = {
    "title": r"kri?ti|kirtn[ie]?",
    "raga": RAGA,
    "tala": TALA,
    "composer": r"rcn[ei]?|rcyit|iyriyvr|(?:rup)?krtr?|vkeykr(?:r|ru|utu|n)?",
    "language": r"ps[ei]?|moli",
    "deity": r"tevt[ei]?|tivm|teyvm",
    "temple": r"ksetr(?:mu?)?|stl(?:mu?)?",
}
ENGLISH, INDIAN = (
    re.compile("|".join(f"(?P<{field}>{pattern})" for field, pattern in names.items()), re.I)
    for names in (ENGLISH_NAMES, INDIAN_NAMES)
)
PLACE_FIELDS = ("deity", "temple")
CREDIT = re.compile(r"(?P<name>composed by|[^\s:.,;()\d–-]{3,16})\.? ?(?::-?|[-–](?: |$)|$) ?(?P<value>.*)", re.I)
HYPHENED = re.compile(r"(?P<name>[RT]h?aa?[gl]am?) ?-(?![Mm]aa?lika)(?P<value>[A-Z][\w ]{1,30})")
NEXT_CREDIT = re.compile(r"[,;/|]? (?=([^\s:]{3,16}) ?:)")
LONGEST_LINE = 200
LONGEST_PLACE = 60


def read_credit(text: str) -> tuple[str, str] | None:
    """The field that this line gives, and its value, which may be empty."""
    found = CREDIT.match(text[:LONGEST_LINE]) or HYPHENED.fullmatch(text)
    if not found or not (field := _field(found["name"])):
        return None
    value = found["value"].strip()
    if field not in PLACE_FIELDS:
        return field, value
    is_name = not is_english(value) and (sounds_sung(value) or value != value.lower())
    return (field, value.rstrip(".")) if is_name and len(value) <= LONGEST_PLACE else None


def is_credit(text: str) -> bool:
    """Inside a lyric it takes a colon, since "rAga" and "tALa" are sung too."""
    return ":" in text[:20] and read_credit(text) is not None


def read_credits(lines: list[Line]) -> tuple[Post, int]:
    """The credits above the lyric, or else below it, and the index of the line after the last."""
    post, end, in_lyric = Post(), 0, False
    ragas: dict[str, int] = {}
    for index, line in enumerate(lines):
        is_heading = is_plain_heading(line)
        in_lyric |= is_heading
        if end and (is_heading or (line.rule and ragas)):
            break
        for text in _credits_in(line.text[:LONGEST_LINE]):
            if not (credit := read_credit(text)) or (line.link and not credit[1]):
                continue
            if in_lyric and (":" not in text or credit[0] in PLACE_FIELDS):
                continue
            field, value = credit[0], credit[1] or _next_cell(lines[index + 1 : index + 2])
            if field == "raga" and value:
                ragas.setdefault(value, index)
            if not getattr(post, field):
                setattr(post, field, value or None)
                end = index + 1
    if len(named := [raga for raga, index in ragas.items() if index < end]) > 1:
        post.warnings.append(f"The page names several ragas: {', '.join(named[:20])}.")
    return post, end


def _field(name: str) -> str | None:
    found = ENGLISH.fullmatch(name) or INDIAN.fullmatch(outline(name))
    # In Latin letters, these short outlines are also those of "P.S.", "Rock" and the like.
    if found and name.isascii() and found.re is INDIAN and "a" not in name.lower() and found.lastgroup != "title":
        return None
    return found.lastgroup if found else None


def _credits_in(text: str) -> list[str]:
    cuts = [found for found in NEXT_CREDIT.finditer(text) if _field(found[1]) not in (None, "title", "form")]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def _next_cell(following: list[Line]) -> str:
    """In a table, the value of a credit is on the next line."""
    usable = [line.text for line in following if not (line.gap or read_credit(line.text) or is_plain_heading(line))]
    return usable[0][:LONGEST_LINE] if usable else ""
