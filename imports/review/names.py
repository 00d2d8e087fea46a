"""The spellings that pending rows are waiting on."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import UUID

from django.db.models import Count, QuerySet

from catalog.lexicon import current_lexicon
from catalog.models import Kind, Term
from imports.models import ImportedKrithi, Mention

BLOCKING_KINDS = (Kind.COMPOSER, Kind.RAGA)


@dataclass(frozen=True)
class UnknownName:
    kind: str
    spelling: str
    rows: int
    composers: list[Term] = field(default_factory=list)
    """Of the rows that spell it, most rows first."""
    suggestions: list[tuple[Term, float]] = field(default_factory=list)

    @property
    def blocks(self) -> bool:
        return self.kind in BLOCKING_KINDS


def unknown_mentions(rows: QuerySet[ImportedKrithi] | None = None) -> QuerySet[Mention]:
    mentions = Mention.objects.filter(unknown=True)
    return mentions if rows is None else mentions.filter(row__in=rows.values("pk"))


def unknown_spellings() -> QuerySet[Mention, Any]:
    return unknown_mentions().values("kind", "spelling").distinct()


def unknown_names(rows: QuerySet[ImportedKrithi] | None = None) -> list[UnknownName]:
    """Those that block rows first, then those with most rows. `in_detail` adds composers and suggestions."""
    counted = unknown_mentions(rows).values_list("kind", "spelling").annotate(Count("row", distinct=True))
    names = [UnknownName(*values) for values in counted]
    return sorted(names, key=lambda name: (not name.blocks, -name.rows, name.kind, name.spelling))


def in_detail(names: Collection[UnknownName], rows: QuerySet[ImportedKrithi] | None = None) -> list[UnknownName]:
    lexicon, by_composer = current_lexicon(), defaultdict[tuple[str, str], Counter[UUID]](Counter)
    mentions = unknown_mentions(rows).filter(spelling__in={name.spelling for name in names})
    counted = mentions.values_list("kind", "spelling", "row__composer").annotate(Count("row", distinct=True))
    for kind, spelling, composer, count in counted:
        if composer in lexicon.terms:
            by_composer[kind, spelling][composer] = count

    def detailed(name: UnknownName) -> UnknownName:
        composers = [lexicon.terms[id] for id, _ in by_composer[name.kind, name.spelling].most_common()]
        scope = composers[0].pk if len(composers) == 1 and name.kind == Kind.RAGA else None
        return replace(name, composers=composers, suggestions=lexicon.suggest(name.kind, name.spelling, scope))

    return list(map(detailed, names))
