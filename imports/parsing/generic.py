"""The attempt made on a site with no reader. It believes only a lyric whose sections are named."""

import re
from dataclasses import replace

from .blocks import Block, cut_into_blocks
from .blogger import read_post
from .content import fill, find_lyrics
from .credits import read_credits
from .headings import OPENING_KINDS
from .headlines import read_headline
from .lyric import Lyric
from .markup import paragraphs, plain_text
from .post import NoLyric, NotAKrithi, Post
from .splitter import split_sections
from .writing import is_stanza, sounds_sung, syllables

PAGE_TITLE = re.compile(r"<title\b[^<>]{0,100}>([^<]{1,300})</title>", re.I)
LONGEST_LINE = 400
LONGEST_PALLAVI = 6
FEWEST_SYLLABLES = 6
HEADLINE_WITHIN = 12


def read(html: str) -> Post:
    title, lines = read_post(html)
    if not title and (found := PAGE_TITLE.search(html)):
        title = plain_text(found[1])
    post, _ = read_credits(lines)
    blocks = cut_into_blocks(lines, links_are_sung=False)
    _read_headline(post, [*_above_the_lyric(blocks), title])
    songs = [_from_first_heading(block) for block in blocks if block.is_lyric and block.opening]
    lyrics = [lyric for lyric in find_lyrics(post, songs) if _is_convincing(lyric, post)]
    if not lyrics:
        raise NoLyric
    copies = [copy for song in songs for copy in split_sections(song) if _is_convincing(copy, post)]
    if len({copy.parts[0].text[:4].lower() for copy in copies if copy.script == lyrics[0].script}) > 1:
        raise NotAKrithi("The page holds several songs, not one krithi.")
    for lyric in lyrics:
        _drop_page_ending(lyric)
    post.title = post.title or title or None
    post.warnings.append("Grantha does not know this site's layout, so compare the lyric with the page.")
    return fill(post, blocks, lyrics)


def _above_the_lyric(blocks: list[Block]) -> list[str]:
    """Nearest first."""
    texts: list[str] = []
    opening = next((block.opening for block in blocks if block.opening), None)
    for row in (row for block in blocks for row in block.rows):
        if opening and row.heading is opening:
            break
        texts.append(row.line.text)
    return texts[::-1][:HEADLINE_WITHIN]


def _read_headline(post: Post, texts: list[str]) -> None:
    if headline := next(filter(None, map(read_headline, texts)), None):
        post.title, post.raga = post.title or headline.title, post.raga or headline.raga
        post.tala = post.tala or headline.tala


def _from_first_heading(block: Block) -> Block:
    """Whatever stands above it belongs to the site, but for the paragraph above an anupallavi."""
    start = next(index for index, row in enumerate(block.rows) if row.heading is block.opening)
    if block.opening and block.opening.kind == "anupallavi":
        above = range(max(start - LONGEST_PALLAVI, 0), start)
        start = max((index for index in above if block.rows[index].line.gap), default=start)
    return replace(block, rows=block.rows[start:])


def _is_convincing(lyric: Lyric, post: Post) -> bool:
    """A pallavi and more, in short lines of an Indian language. "P." and "A." are also initials, so need more."""
    parts = lyric.parts[lyric.parts[0].kind == "verse" :]
    if len(parts) < 2 or parts[0].kind not in OPENING_KINDS:
        return False
    opening = [line.text for line in parts[0].lines + parts[1].lines[:2]]
    return (
        bool(parts[0].style == "name" or post.raga or len(parts) > 2 or lyric.script != "latin")
        and all(syllables(part.text) >= FEWEST_SYLLABLES for part in parts[:2])
        and max(map(len, opening)) <= LONGEST_LINE
        and sounds_sung(" ".join(opening))
    )


def _drop_page_ending(lyric: Lyric) -> None:
    """Nothing marks the end of the last section. Where the others are one paragraph, only a stanza carries it on."""
    *earlier, last = lyric.parts
    if any(line.gap for part in earlier for line in part.lines[1:]):
        return
    last.lines, *further = paragraphs(last.lines)
    for lines in further:
        if not is_stanza([line.text for line in lines], lyric.script):
            lyric.left_out.append(lines[0].text)
            return
        last.lines += lines
