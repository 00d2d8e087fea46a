"""Cuts a page at its labels (Gist, Tamil, Word Division) into lyrics, meanings, variant readings and the rest."""

import re
from dataclasses import dataclass, field

from .headings import Heading, read_heading, read_run_in_heading
from .markup import Line
from .writing import outline, script_of

SCRIPT = r"(?:english|roman|devanagari|sanskrit|tamil|tamizh|telugu|kannada|malayalam)"
ENDING = r"[-–—:. ]{0,4}(?:\([^()]{0,80}\)[-–—:. ]{0,4})?"
CREDIT = r"(?: (?:courtesy|by|from) [^:]{0,60})?"
LABELS = {
    "lyric": rf"(?:(?:lyrics? )?in )?{SCRIPT}(?: (?:script|transliteration|version|lyrics?|text|font){CREDIT})?",
    "gloss": r"word[- ](?:by|for|to)[- ]word(?: meanings?)?",
    "meaning": rf"(?:english )?(?:gist|meanings?|translation|summary)(?: in english)?{CREDIT}",
    "variants": r"(?:notes ?[-–—:] ?)?(?:variations?|variants?|path?anth?aram?)",
    "other": (
        rf"(?:{SCRIPT}[-–: ]{{1,3}})?(?:word[- ]?division|meanings?|notation|translation)(?:[-–:in ]{{1,4}}{SCRIPT})?"
        r"|notes?|references?|(?:\d{1,4} |no |post a |leave a )?comments?|other information|back|back to top|top"
        r"|updated on .{0,30}|பொருள்(?: ?[-–] ?சுருக்கம்)?|பதம் பிரித்தல்.{0,12}|குறிப்புகள்"
    ),
}
LABEL = re.compile("|".join(f"(?P<{kind}>(?:{pattern}){ENDING})" for kind, pattern in LABELS.items()), re.I)
LABEL_AND_TEXT = re.compile(r"(?P<label>(?:gist|meaning|not[ea]|other|varia)[^:–—-]{0,90})(?::|[-–—] ) ?(.+)", re.I)
# Labels that are words of the song's own language, and so come in every script: kshEtra, pAThAntaram.
INDIAN_LABEL = re.compile(r"(\S{5,14}) ?[-–:](?: (.+))?")
INDIAN_LABELS = re.compile(r"(?P<other>ksetrm?)|(?P<variants>pt[nm]tr(?:m|mu|mulu)?)")
MENU = re.compile(rf"meaning of (?:the )?kr?ith?i.{{0,60}}|{SCRIPT}(?:[-|/, ]{{1,3}}{SCRIPT}){{2,9}}[| ]{{0,2}}", re.I)


@dataclass(slots=True)
class Row:
    line: Line
    heading: Heading | None


@dataclass
class Block:
    kind: str
    """A key of `LABELS`, or `copy` for a lyric that opens with no label after other matter."""
    label: str = ""
    rows: list[Row] = field(default_factory=list)
    opening: Heading | None = None
    """Its first heading that cannot be a word of the text."""
    has_song: bool = False
    """It has more than an opening verse."""
    runs_in: bool = False
    """Its pallavi's heading runs into the words, so others may."""


def cut_into_blocks(lines: list[Line]) -> list[Block]:
    blocks = [Block("lyric")]
    for index, line in enumerate(lines):
        label, text = _read_label(line)
        if MENU.fullmatch(line.text) or (line.link and label and not blocks[-1].opening):
            continue
        if label:
            blocks.append(Block(label, line.text, [Row(Line(text), None)] if text else []))
            continue
        block, heading = blocks[-1], read_heading(line) or _run_in_heading(blocks[-1], line)
        if line.rule and not heading and (line.text.endswith(":") or (block.kind == "meaning" and block.rows)):
            blocks.append(Block("other", line.text))
            continue
        if heading and heading.kind == "pallavi" and block.opening and _is_cue(heading, lines[index : index + 2]):
            if not line.text.startswith("("):
                continue
            heading = None
        if heading and heading.kind and (heading.style != "bare" or heading.kind == "pallavi" or heading.number):
            if _opens_copy(block, heading, line):
                blocks.append(block := Block("copy"))
            block.opening = block.opening or heading
            block.has_song |= heading.kind != "verse"
        block.rows.append(Row(line, heading))
    return blocks


def _read_label(line: Line) -> tuple[str | None, str]:
    """Its kind, and the text that follows on the same line."""
    text = line.text
    if found := LABEL.fullmatch(text):
        is_sung = found.lastgroup == "lyric" and text.isalpha() and text.islower() and not (line.gap or line.lead)
        return None if is_sung else found.lastgroup, ""
    if line.gap and (found := LABEL.fullmatch(line.lead)) and found.lastgroup in ("meaning", "gloss"):
        return found.lastgroup, text.removeprefix(line.lead).lstrip("-–—: ")
    parts = LABEL_AND_TEXT.fullmatch(text)
    if parts and parts["label"].strip().lower() != "note" and (found := LABEL.fullmatch(parts["label"])):
        return found.lastgroup, parts[2]
    if (parts := INDIAN_LABEL.fullmatch(text)) and (found := INDIAN_LABELS.fullmatch(outline(parts[1]))):
        return found.lastgroup, parts[2] or ""
    return None, ""


def _run_in_heading(block: Block, line: Line) -> Heading | None:
    """Lines of a lyric can begin with these words too, above all with caraNam."""
    above = block.rows[-1].heading if block.rows else None
    if block.kind not in ("lyric", "copy") or (above and not above.text) or not (found := read_run_in_heading(line)):
        return None
    if found.kind == "pallavi":
        block.runs_in |= not block.opening
        return None if block.opening else found
    return found if found.kind == "anupallavi" or found.number or block.runs_in else None


def _is_cue(heading: Heading, here_and_next: list[Line]) -> bool:
    """A later "pallavi" in brackets, or with no words of its own, tells the singer to repeat it."""
    if heading.text or heading.style != "name":
        return False
    following = read_heading(here_and_next[-1])
    return here_and_next[0].text.startswith("(") or bool(following and following.kind)


def _opens_copy(block: Block, heading: Heading, line: Line) -> bool:
    """Whether the song starts again here: as a prose meaning, divided into words, or in another script."""
    starts_song = heading.kind == "pallavi" and (heading.number or 1) == 1 and (heading.style != "bare" or line.gap)
    if block.kind not in ("lyric", "copy"):
        return starts_song and block.kind not in ("meaning", "gloss") and script_of(line.text) != "latin"
    if not (first := block.opening):
        return False
    return (starts_song and block.has_song) or (heading.number == 1 == first.number and heading.kind == first.kind)
