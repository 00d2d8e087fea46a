"""A lyric that a person typed, or that a list has in a cell."""

from .content import read_content
from .markup import as_text, read_lines, text_as_html
from .post import NoLyric, Post, Section
from .writing import script_of


def read_typed(text: str) -> Post:
    """Its lyrics, meaning and warnings. What cannot be split is kept as one verse."""
    lines = read_lines(text_as_html(text))
    try:
        return read_content(Post(), lines, surely_a_song=True)
    except NoLyric:
        script = script_of(text)
        return Post(lyrics={script: [{"type": "verse", "text": as_text(lines)}]} if script else {})


def split_lyrics(text: str) -> dict[str, list[Section]]:
    return read_typed(text).lyrics
