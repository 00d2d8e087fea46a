"""Tells when a link has led to the page of some other song."""

from collections.abc import Sequence

from catalog.matching.sounds import loose_key
from catalog.matching.titles import best_match, stem, title_keys
from catalog.models.krithis import Lyrics
from catalog.parts import pallavi_of

TELLING_LETTERS = 8  # fewer turn up in any lyric
LONGEST_SEARCHED = 5000
LONGEST_QUOTED = 60


def other_song(titles: Sequence[str], page_title: str | None, lyrics: Lyrics) -> str:
    """A warning if the page has nothing in common with any of the titles; else empty."""
    if not (sections := next(iter(lyrics.values()), [])):
        return ""
    openings = [text for text in (page_title, pallavi_of(lyrics) or sections[0]["text"]) if text]
    keys = [key for title in titles if title for key in title_keys(title)]
    if not keys or any(best_match(keys, title_keys(text)).likeness for text in openings):
        return ""
    # Some songs are known by words from further on, and some titles begin with the composer's name.
    words = " ".join([*openings, *(section["text"] for section in sections)])
    if _occurs(keys, words) or _occurs(title_keys(openings[0]), " ".join(titles)):
        return ""
    # A lyric that was typed, or came in a list's own columns, has no page to blame.
    said = "The link may be wrong: its page holds" if page_title else "The lyric may be another song’s: it begins"
    return f"{said} “{first_words(openings[0])}”, which is nothing like this title."


def first_words(text: str) -> str:
    return text.partition("\n")[0][:LONGEST_QUOTED]


def _occurs(keys: Sequence[str], text: str) -> bool:
    sounds = loose_key(text[:LONGEST_SEARCHED])
    return any(len(key) >= TELLING_LETTERS and stem(key) in sounds for key in keys)
