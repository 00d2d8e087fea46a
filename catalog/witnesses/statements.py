"""A witness is a listing or its page, with what it says now."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from catalog.choosing.rule import Offer
from catalog.choosing.sides import Choices, is_dismissed
from catalog.choosing.values import Value, can_hold
from catalog.fields import Field
from catalog.lexicon import Lexicon
from catalog.models import Provenance


@dataclass
class Witness:
    listing: UUID
    name: str
    """Of the list, or of the page's site."""
    url: str
    authority: int
    is_page: bool
    says: dict[Field, list[Value]]
    """It can give several titles, and ragas that compete."""
    doubt: str = ""
    """Why a page may be another song's. Such a page fills no blank."""


class Said(NamedTuple):
    """One statement, as `Provenance.says` keeps it. `text` is the source's spelling, or a digest of its lyric."""

    field: str
    by_page: bool
    text: str
    agrees: bool


def said_by(listing: Provenance) -> list[Said]:
    return [Said(*statement) for statement in listing.says]


def offers_for(field: Field, witnesses: Sequence[Witness], choices: Choices, lexicon: Lexicon) -> list[Offer]:
    """What could fill a blank. A page speaks only where the listing that cites it is silent."""
    stating = {witness.listing for witness in witnesses if field in witness.says and not witness.is_page}
    return [
        Offer(value, witness.authority)
        for witness in witnesses
        if not (witness.doubt or (witness.is_page and witness.listing in stating))
        for value in witness.says.get(field, [])
        if can_hold(field, value) and not is_dismissed(field, value, choices, lexicon)
    ]
