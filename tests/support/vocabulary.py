"""The shipped vocabulary as indexes, without a database. Each entry's name stands for its id."""

from functools import cache

from catalog.matching.names import Name, NameIndex
from catalog.vocabulary.shipped import shipped_entries

ENTRIES = shipped_entries()
MELAKARTAS = {entry.name: entry.details["melakarta"] for entry in ENTRIES if "melakarta" in entry.details}
KINDS = ["raga", "tala", "composer", "deity", "temple"]


def shipped_names(kind):
    names = []
    for entry in ENTRIES:
        if entry.kind == kind:
            melakarta = MELAKARTAS.get(entry.links.get("parent", entry.name))
            names.append(Name(entry.name, entry.name, None, entry.links.get("counterpart"), melakarta))
            names += [Name(entry.name, text, composer) for text, composer in entry.aliases]
    return names


@cache
def shipped_index(kind):
    return NameIndex(kind, shipped_names(kind))


def resolved(kind, text, composer=None):
    match = shipped_index(kind).match(text, composer)
    return match and match.term


def suggested(kind, text, composer=None):
    return [suggestion.term for suggestion in shipped_index(kind).suggest(text, composer)]
