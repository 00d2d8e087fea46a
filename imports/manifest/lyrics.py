"""A list's own lyric: from its cells into sections, and back."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from catalog.models.krithis import SCRIPTS, Lyrics
from catalog.sections import Section, heading
from imports.manifest.cells import tidy_lines
from imports.parsing import NotAKrithi, Post, read_typed
from imports.parsing.writing import main_script

SECTIONS = ("pallavi", "anupallavi", "charanam")


def read_lyric(cells: Mapping[str, list[str]], stored: Lyrics) -> tuple[Lyrics, str]:
    """The sections by script, and the meaning. A `stored` script that was only exported comes back exactly."""
    lyrics: Lyrics = defaultdict(list)
    for type in SECTIONS:
        for text in cells.get(type, []):
            lyrics[main_script(text.split()) or "latin"].append({"type": type, "text": text})
    for sections in lyrics.values():
        charanams = [section for section in sections if section["type"] == "charanam"]
        for number, section in enumerate(charanams if len(charanams) > 1 else [], 1):
            section["number"] = number
    if "lyrics" not in cells:
        lyrics |= {script: _with_missing_columns(new, stored.get(script, []), cells) for script, new in lyrics.items()}
    meanings = list(cells.get("meaning", []))
    for text in cells.get("lyrics", []):
        same = {script: sections for script, sections in stored.items() if tidy_lines(lyric_text(sections)) == text}
        post = Post(lyrics=same) if same else _split(text)
        for script, sections in post.lyrics.items():
            lyrics[script] += (
                [section for section in sections if section not in lyrics[script]] if lyrics[script] else sections
            )
        meanings += [post.meaning] * bool(post.meaning)
    return dict(lyrics), "\n\n".join(meanings)


def lyric_text(sections: list[dict[str, Any]]) -> str:
    """With its headings, so that an import splits it the same way."""
    return "\n\n".join(f"{heading(section)}\n{section['text']}" for section in sections)


def _with_missing_columns(new: list[Section], stored: list[Section], columns: Collection[str]) -> list[Section]:
    """A file that has no column for a section says nothing against it."""
    texts = "\n".join(section["text"] for section in new)
    kept = [it for it in stored if it["type"] in SECTIONS and it["type"] not in columns and it["text"] not in texts]
    return sorted([*new, *kept], key=lambda section: SECTIONS.index(section["type"]))


def _split(text: str) -> Post:
    if sections := _as_exported(text):
        return Post(lyrics={main_script(section["text"] for section in sections) or SCRIPTS[0]: sections})
    try:
        return read_typed(text)
    except NotAKrithi:
        return Post(lyrics={main_script(text.split()) or SCRIPTS[0]: [{"type": "verse", "text": text}]})


def _as_exported(text: str) -> list[dict[str, Any]]:
    """JSON gives a script's sections as objects. Only what a section may have is taken."""
    try:
        found = json.loads(text) if text.startswith("[{") else []
        return [_section(section) for section in found]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return []


def _section(given: dict[str, Any]) -> dict[str, Any]:
    section: dict[str, Any] = {"type": _text(given["type"]), "text": _text(given["text"])}
    section |= {name: _text(given[name]) for name in ("raga", "label") if given.get(name)}
    if given.get("number"):
        section["number"] = int(given["number"])
    if segments := given.get("segments"):
        section["segments"] = [{"raga": it["raga"] and _text(it["raga"]), "text": _text(it["text"])} for it in segments]
    return section


def _text(value: str) -> str:
    return value.replace("\0", "").encode(errors="replace").decode()
