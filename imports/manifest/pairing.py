"""Which listing of a list each line of its next version is, though its link or its words have changed."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID, uuid4

from catalog.storage import bulk
from imports.manifest.keys import folded
from imports.manifest.lines import FileLine, Listed
from imports.models import ImportedKrithi


class Said(NamedTuple):
    """What a line or a listing is recognised by."""

    key: UUID
    page: UUID | None
    title: str
    raga: str
    composer: str
    reference: str


@dataclass
class Pairing:
    rows: dict[UUID, UUID]  # for each line's key, its listing's id
    keys: dict[UUID, UUID]  # for each of the list's listings, its present key
    relinked: dict[UUID, UUID] = field(default_factory=dict)  # the new keys of those whose link an export corrects

    @property
    def unpaired(self) -> set[UUID]:
        return self.keys.keys() - self.rows.values()


def pair(list_id: int, lines: Iterable[FileLine], *, composer: str, is_whole: bool) -> Pairing:
    """The surest signs come first. Part of a list can only be paired by key: a song that it lacks is not gone."""
    stored = ImportedKrithi.objects.filter(song_list=list_id).values_list(
        "pk", "key", "page_key", "listed", "reference"
    )
    old = {id: _said(key, page, listed, reference) for id, key, page, listed, reference in stored.iterator(2000)}
    pairing = Pairing({}, {id: said.key for id, said in old.items()})
    new: dict[UUID, Said] = {}
    pages: dict[UUID, UUID | None] = {}
    for line in (line for line in (lines if old else ()) if line.outcome == "staged"):
        if line.has_id and (key := line.key_id) in old:
            pairing.rows[key] = key
            pages[key] = old[key].page if line.url is None else line.page_key
        else:
            new[line.key_id] = _said(line.key_id, line.page_key, {"composer": composer} | line.listed, line.reference)
    pairing.relinked = _relinked(pages, old, new)
    titles = Counter(said.title for said in new.values()) | Counter(said.title for said in old.values())
    for id in pairing.rows.values():
        del old[id]

    def pair_by(sign: Callable[[Said], Hashable], agree: Callable[[Said, Said], bool] = lambda *_: True) -> None:
        """Only where the sign points to one line and one listing."""
        rows = _alone(old, sign)
        for value, key in _alone(new, sign).items():
            if value in rows and agree(old[rows[value]], new[key]):
                pairing.rows[key] = rows[value]
                del old[rows[value]], new[key]

    # A number may have passed to the next song of the same title, such as "varnam".
    pair_by(lambda it: (it.key, it.title), lambda was, now: (_differ_once if now.key == now.page else _agree)(was, now))
    pair_by(lambda it: (it.page, it.reference, it.title, it.raga, it.composer))
    if is_whole:
        pair_by(lambda it: (it.page, it.title, it.raga), _one_composer)
        pair_by(lambda it: (it.title, it.raga, it.composer))
    pair_by(lambda it: (it.key, it.title))
    if is_whole:
        # A title that the list has twice, such as "varnam", says little.
        pair_by(lambda it: it.title, lambda was, now: titles[now.title] == 1 and _differ_once(was, now))
    # A link stays with its song. A number may have passed to the next one.
    pair_by(lambda it: it.key, lambda was, now: now.key == now.page or _agree(was, now))
    return pairing


def key_statements(pairing: Pairing, lines: Iterable[FileLine]) -> Iterator[bulk.Statement]:
    """Gives each paired listing its line's key, so that the lines can then be staged a chunk at a time."""
    wanted = {line.key_id for line in (lines if pairing.keys else ()) if line.key and not line.has_id}
    moved = {id: key for key, id in pairing.rows.items() if key in wanted and pairing.keys[id] != key}
    in_the_way = [id for id, key in pairing.keys.items() if key in wanted and pairing.rows.get(key) != id]
    in_the_way += pairing.relinked
    moved |= pairing.relinked
    # In two steps, since two listings may exchange keys.
    yield from bulk.update_statements(ImportedKrithi, ["key"], [(id, uuid4()) for id in in_the_way])
    yield from bulk.update_statements(ImportedKrithi, ["key"], moved.items())


def _relinked(pages: dict[UUID, UUID | None], old: dict[UUID, Said], new: dict[UUID, Said]) -> dict[UUID, UUID]:
    """A listing that is named by its id gives up its old link's key, and takes the new one's if it has that alone."""
    changed = {id: page for id, page in pages.items() if page != old[id].page}
    if not changed:
        return {}
    uses = Counter(changed.values())
    for said in (*new.values(), *(said for id, said in old.items() if id not in changed)):
        uses.update({said.key, said.page})
    return {id: page if page and uses[page] == 1 else uuid4() for id, page in changed.items()}


def _said(key: UUID, page: UUID | None, listed: Listed, reference: str | None) -> Said:
    texts = listed.get("title", ""), folded(listed.get("ragas", [])[:1]), listed.get("composer", "")
    title, raga, composer = map(str.casefold, texts)
    return Said(key, page, title, raga, composer, reference or "")


def _alone(songs: dict[UUID, Said], sign: Callable[[Said], Hashable]) -> dict[Hashable, UUID]:
    found: dict[Hashable, UUID | None] = {}
    for id, said in songs.items():
        value = sign(said)
        found[value] = None if value in found else id
    return {value: id for value, id in found.items() if id}


def _one_composer(was: Said, now: Said) -> bool:
    return was.composer == now.composer or not (was.composer and now.composer)


def _agree(was: Said, now: Said) -> bool:
    return was.raga == now.raga and _one_composer(was, now)


def _differ_once(was: Said, now: Said) -> bool:
    """One of the link, the raga and the composer may be a correction. Two are more likely another song of that name."""
    pairs = (was.page, now.page), (was.raga, now.raga), (was.composer, now.composer)
    return sum(bool(old and new and old != new) for old, new in pairs) <= 1
