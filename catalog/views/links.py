from functools import cache
from typing import NamedTuple
from uuid import UUID

from django.urls import reverse

from catalog.lexicon import Lexicon
from catalog.publishing import FACETS


class Link(NamedTuple):
    text: str
    url: str = ""
    size: int = 0

    @property
    def how_many(self) -> str:
        return f"{self.size:,}" if self.size else ""


def link_to(facet: str, value: UUID | str, lexicon: Lexicon, count: int = 0) -> Link:
    """To the page of an entry of the vocabulary, or of a form."""
    if isinstance(value, UUID):
        return Link(lexicon.name(value), f"{_index_of(facet)}{value}/", count)
    return Link(value[:1].upper() + value[1:], reverse(f"reader:{facet}", args=[value]), count)


@cache
def _index_of(facet: str) -> str:
    """Reversing each of a thousand ragas' addresses would take most of a page's time."""
    return reverse(f"reader:{FACETS[facet].plural}")


def by_name(links: list[Link]) -> list[Link]:
    return sorted(links, key=lambda link: link.text.casefold())
