"""Sets a krithi beside its witnesses. What this yields is stored, so that the queue is quick, and never edited."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any
from uuid import UUID

from catalog.choosing.sides import CHOSEN, Choices, dismissed_keys
from catalog.choosing.values import (
    BLANK,
    Value,
    Values,
    agrees,
    by_place,
    differing_sections,
    key_of,
    section_key,
    sound_of,
)
from catalog.fields import TITLE, Field
from catalog.history.versions import fingerprint
from catalog.ids import derive
from catalog.lexicon import Lexicon
from catalog.models import Disagreement
from catalog.storage import bulk
from catalog.witnesses.statements import Said, Witness

Statement = tuple[Witness, Value, bool]  # with whether it agrees with the krithi


class Comparison:
    def __init__(
        self, krithi_id: UUID, values: Values, choices: Choices, witnesses: Sequence[Witness], lexicon: Lexicon
    ) -> None:
        self._id, self._values, self._choices, self._lexicon = krithi_id, values, choices, lexicon
        self._statements: dict[Field, list[Statement]] = defaultdict(list)
        self._says: dict[UUID, list[list[Any]]] = defaultdict(list)
        self._compared: Counter[UUID] = Counter()
        self._agreed: Counter[UUID] = Counter()
        for witness in witnesses:
            for field, given in witness.says.items():
                for value in given:
                    is_same = agrees(values.get(field, BLANK), value, lexicon)
                    self._statements[field].append((witness, value, is_same))
                    text = fingerprint(value.sections) if field.script else value.text
                    self._says[witness.listing].append(list(Said(field.name, witness.is_page, text, is_same)))
        if len(self._says) > 1:
            self._count_agreement()

    def about(self, listing: UUID) -> dict[str, Any]:
        """The derived columns of its `Provenance`."""
        return {"says": self._says[listing], "compared": self._compared[listing], "agreed": self._agreed[listing]}

    def disagreements(self) -> list[Disagreement]:
        found: dict[UUID, Disagreement] = {}
        for field, statements in self._statements.items():
            dismissed = dismissed_keys(field, self._choices, self._lexicon)
            for witness, key, place, value, is_supported in self._rivals(field, statements):
                if key in dismissed:
                    continue
                # Listings that cite one page make it say nothing twice.
                id = derive(self._id, field.name, key, witness.url if witness.is_page else witness.listing)
                found[id] = found.get(id) or Disagreement(
                    id=id,
                    krithi_id=self._id,
                    field=field.name,
                    key=key,
                    place=place,
                    terms=[str(term) for term in value.terms],
                    text=value.text,
                    sections=list(value.sections),
                    listing=witness.listing,
                    witness=witness.name,
                    url=witness.url,
                    authority=witness.authority,
                    doubt=witness.doubt,
                    supported=is_supported,
                )
        return list(found.values())

    def _rivals(self, field: Field, statements: list[Statement]) -> Iterator[tuple[Witness, str, str, Value, bool]]:
        ours = self._values.get(field, BLANK)
        is_supported = not ours or (field.name, CHOSEN) in self._choices
        differing = [(witness, value) for witness, value, is_same in statements if not is_same]
        if ours.sections and differing:
            placed = by_place(ours.sections)
            given = {sound_of(section) for _, value, _ in statements for section in value.sections}
            for witness, value in differing:
                for place, section in differing_sections(ours.sections, value.sections).items():
                    is_given = is_supported or place not in placed or sound_of(placed[place]) in given
                    yield witness, section_key(place, sound_of(section)), place, Value(sections=[section]), is_given
            return
        is_supported |= len(differing) < len(statements)
        for witness, value in differing:
            # Another cut of the title is just another title, as long as someone stands by ours.
            if field is not TITLE or not (is_supported or witness.is_page):
                yield witness, key_of(value, self._lexicon), "", value, is_supported

    def _count_agreement(self) -> None:
        for field, statements in self._statements.items():
            listed = [statement for statement in statements if not statement[0].is_page and field is not TITLE]
            # A concert list can give one value a thousand times.
            distinct = {(witness.name, repr(value)): (value, is_same) for witness, value, is_same in listed}
            verdicts: dict[UUID, bool] = {}
            for witness, value, is_same in listed:
                if others := [said for (name, _), said in distinct.items() if name != witness.name]:
                    verdicts[witness.listing] = verdicts.get(witness.listing, False) or any(
                        (is_same and same) or agrees(it, value, self._lexicon) for it, same in others
                    )
            self._compared.update(verdicts.keys())
            self._agreed.update(listing for listing, verdict in verdicts.items() if verdict)


def store_disagreements(krithi_ids: Collection[UUID], disagreements: Sequence[Disagreement]) -> None:
    """They take the place of all that these krithis had."""
    Disagreement.objects.filter(krithi__in=bulk.listed(krithi_ids)).delete()
    bulk.insert(disagreements)
