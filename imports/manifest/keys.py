"""A list knows a listing by its link, unless other songs share that; else by its reference; else by its words."""

from collections import Counter
from collections.abc import Iterable

from catalog.ids import derive
from imports.manifest.lines import FileLine, Listed, absorb, pack, unpack
from imports.models import Source

Label = tuple[str, str]  # a list's name, and a key or a reference in it


class Keys:
    """Sees every line once, and then gives the lines their keys, and marks the repeats."""

    def __init__(self, *, all_differ: bool) -> None:
        self._all_differ = all_differ
        self._songs: dict[Label, int] = {}
        self._shared: dict[Label, str] = {}  # with the link's host
        self._one_page_hosts: set[str] = set()
        self.are_links = True  # so far, each line has a link or an id of its own

    def see(self, line: FileLine) -> None:
        song = line.number if self._all_differ else hash(_words(line))
        self.are_links &= bool(line.key)
        if line.key:
            self._note((line.list_name, line.key), song, line.host)
        if line.reference:
            self._note((line.list_name, f"#{line.reference}"), song, "")

    def _note(self, label: Label, song: int, host: str) -> None:
        self.are_links &= label not in self._songs
        if self._songs.setdefault(label, song) != song:
            self._shared[label] = host

    def assign(self, parts: list[bytes]) -> bool:
        """Rewrites the parts. Says whether any listing is known by something other than its link."""
        if self.are_links:
            return False
        self._songs.clear()
        if (hosts := set(self._shared.values()) - {""}) and not self._all_differ:
            strict = Source.objects.filter(one_page_per_song=True).values_list("host", flat=True)
            self._one_page_hosts = hosts.intersection(strict)
        first_numbers: dict[Label, int] = {}
        repeats: dict[Label, Listed] = {}
        alike: Counter[str] = Counter()
        any_other = False
        for place, part in enumerate(parts):
            lines = unpack(part)
            for index, line in enumerate(lines):
                if line.outcome != "staged":
                    continue
                if line.has_id and (line.list_name, line.key) in first_numbers:  # a copied line is a new song
                    line = line._replace(key=_words_key(line), has_id=False)
                key, known_by = self._key(line)
                if self._all_differ and (earlier := alike[key]):
                    alike[key], key = earlier + 1, derive(key, earlier).hex
                alike[key] += self._all_differ
                any_other |= key != line.key
                line = line._replace(key=key, page=line.page or (line.key if key != line.key else ""))
                if (first := first_numbers.setdefault((line.list_name, key), line.number)) != line.number:
                    added = _add(repeats.setdefault((line.list_name, key), {"title": ""}), line.listed)
                    reason = f"Line {first} has the same {known_by}"
                    reason += "." if added else ", and too many titles to add this one."
                    line = FileLine(
                        line.number, line.cells, "repeated", reason, key, list_name=line.list_name, has_id=line.has_id
                    )
                lines[index] = line
            parts[place] = pack(lines)
        if repeats:
            parts[:] = [_with_repeats(part, repeats) for part in parts]
        return any_other

    def _key(self, line: FileLine) -> tuple[str, str]:
        is_alone = (line.list_name, line.key) not in self._shared or line.host in self._one_page_hosts
        if line.key and (is_alone or line.has_id):
            return line.key, "link" if line.url and not line.page else "words"
        if line.reference and (line.list_name, f"#{line.reference}") not in self._shared:
            return derive("reference", line.reference).hex, "reference"
        return _words_key(line), "words"


def folded(texts: Iterable[str]) -> str:
    return "\x1f".join(texts).casefold()


def _words(line: FileLine) -> str:
    """All that tells two songs apart, since a title and a raga can belong to several."""
    sung = [text for texts in line.lyric.values() for text in texts]
    said = [value if isinstance(value, str) else folded(value) for _, value in sorted(line.listed.items())]
    return folded([*sorted(line.listed), *said, line.reference or "", *sung])


def _words_key(line: FileLine) -> str:
    return derive("words", _words(line)).hex


def _with_repeats(part: bytes, repeats: dict[Label, Listed]) -> bytes:
    """A link's first line also gets what its later lines add."""
    lines = unpack(part)
    repeated = [line for line in lines if line.outcome == "staged" and (line.list_name, line.key) in repeats]
    for line in repeated:
        _add(line.listed, repeats[line.list_name, line.key])
    return pack(lines) if repeated else part


def _add(listed: Listed, later: Listed) -> bool:
    """What differs only in case is no other title or raga."""
    known = {text.casefold() for text in (listed["title"], *listed.get("ragas", []))}
    titles, ragas = (
        [text for text in texts if text.casefold() not in known]
        for texts in ([later["title"], *later.get("other_titles", [])], later.get("ragas", []))
    )
    return absorb(listed, "other_titles", titles) & absorb(listed, "ragas", ragas)
