"""Who says what: for each field, the listings and pages that give its value, and those that give another."""

from collections import defaultdict
from typing import NamedTuple

from catalog.choosing.sides import Side
from catalog.choosing.values import BLANK, words
from catalog.fields import FIELDS, LYRICS, TITLE, Field
from catalog.lexicon import Lexicon
from catalog.models import Disagreement, Provenance
from catalog.witnesses.statements import said_by


class Voice(NamedTuple):
    listing: Provenance
    is_page: bool
    text: str

    @property
    def name(self) -> str:
        return self.listing.site if self.is_page else self.listing.list_name


class Support(NamedTuple):
    field: Field
    value: str
    is_chosen: bool
    agreeing: list[Voice]
    differing: list[Voice]
    is_open: bool


def support_for(krithi: Side, lexicon: Lexicon) -> list[Support]:
    voices: dict[tuple[str, bool], dict[tuple[object, str], Voice]] = defaultdict(dict)
    for listing in krithi.pages:
        for said in said_by(listing):
            # A page that several listings cite has one voice, and so has a list that repeats itself.
            who = listing.url if said.by_page else listing.list_name
            text = "" if said.agrees or said.field.startswith("lyrics") else said.text
            voices[said.field, said.agrees].setdefault((who, text), Voice(listing, said.by_page, text))
    values = krithi.values
    disputed = set(Disagreement.objects.filter(krithi=krithi.song.pk).values_list("field", flat=True))
    found = []
    for field in (*FIELDS, *LYRICS.values()):
        agreeing, differing = (list(voices[field.name, agrees].values()) for agrees in (True, False))
        value = values.get(field, BLANK)
        if value or differing or field is TITLE:
            count = len(value.sections)
            text = f"{count} section{'s' * (count != 1)}" if count else words(value, lexicon)
            found.append(Support(field, text, krithi.is_chosen(field), agreeing, differing, field.name in disputed))
    return found
