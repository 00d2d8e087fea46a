"""The columns of each kind's spreadsheet, as django-import-export fields and widgets."""

import csv
import io
import re
from collections.abc import Mapping
from typing import Any
from uuid import UUID

from import_export.fields import Field
from import_export.widgets import Widget

from catalog.lexicon import Lexicon, Spelling

DETAILS = {
    "raga": ["melakarta", "parent", "arohana", "avarohana", "borrows_notes", "counterpart"],
    "tala": ["jati", "nadai", "kalai", "beats"],
}
HEADINGS = {"aliases": "Other names", "parent": "Janya of"}
_SCOPED = re.compile(r"(.+) \(only for (.+)\)", re.IGNORECASE)


def attributes(kind: str) -> list[str]:
    return ["name", "aliases", *DETAILS.get(kind, []), "notes"]


def heading(attribute: str) -> str:
    return HEADINGS.get(attribute) or attribute.replace("_", " ").capitalize()


def fields(kind: str, lexicon: Lexicon, new_ragas: Mapping[str, UUID]) -> dict[str, Field]:
    """A link may name one of `new_ragas`, which the same file adds."""
    link, number = RagaWidget(lexicon, new_ragas), NumberWidget()
    widgets = {"aliases": AliasesWidget(lexicon), "borrows_notes": YesWidget(), "parent": link, "counterpart": link}
    widgets |= dict.fromkeys(["melakarta", "kalai", "beats"], number)
    return {name: Field(name, heading(name), widgets.get(name, TextWidget())) for name in attributes(kind)}


class TextWidget(Widget):
    def clean(self, value: str, row: Any = None, **kwargs: Any) -> Any:
        return value.replace("\r\n", "\n")

    def render(self, value: Any, obj: Any = None, **kwargs: Any) -> str:
        return "" if value is None else str(value)


class NumberWidget(TextWidget):
    """Unlike the library's, it does not take 2.5 for 2."""

    def clean(self, value: str, row: Any = None, **kwargs: Any) -> int | None:
        if value and not re.fullmatch(r"\d{1,9}(?:\.0+)?", value):
            raise ValueError(f"“{value}” is not a whole number.")
        return int(float(value)) if value else None


class YesWidget(Widget):
    def clean(self, value: str, row: Any = None, **kwargs: Any) -> bool:
        if value.lower() not in ("yes", "true", "1", "no", "false", "0", ""):
            raise ValueError(f"“{value}” is neither yes nor no.")
        return value.lower() in ("yes", "true", "1")

    def render(self, value: bool, obj: Any = None, **kwargs: Any) -> str:
        return "yes" if value else ""


class RagaWidget(Widget):
    def __init__(self, lexicon: Lexicon, new_ragas: Mapping[str, UUID]) -> None:
        super().__init__()
        self._lexicon, self._new_ragas = lexicon, new_ragas

    def clean(self, value: str, row: Any = None, **kwargs: Any) -> UUID | None:
        raga = self._new_ragas.get(value) or self._lexicon.match("raga", value)
        if value and raga is None:
            raise ValueError(f"The raga “{value}” is unknown or ambiguous.")
        return raga

    def render(self, value: UUID | None, obj: Any = None, **kwargs: Any) -> str:
        return self._lexicon.name(value) if value else ""


class AliasesWidget(Widget):
    """Such as `Jujavanti; Devakriya (only for Muthuswami Dikshitar)`. A name with a semicolon in it is quoted."""

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__()
        self._lexicon = lexicon

    def clean(self, value: str, row: Any = None, **kwargs: Any) -> list[Spelling]:
        try:
            lines = list(csv.reader(value.splitlines(), delimiter=";", skipinitialspace=True, strict=True))
        except csv.Error as error:
            raise ValueError("A quotation mark is out of place.") from error
        return in_order([self._spelling(item.strip()) for line in lines for item in line if item.strip()])

    def render(self, value: list[Spelling], obj: Any = None, **kwargs: Any) -> str:
        names = (text + (f" (only for {self._lexicon.name(scope)})" if scope else "") for text, scope in value)
        return "; ".join(map(_quoted, names))

    def _spelling(self, item: str) -> Spelling:
        if not (scoped := _SCOPED.fullmatch(item[:500])):
            return item, None
        if composer := self._lexicon.match("composer", scoped[2]):
            return scoped[1], composer
        raise ValueError(f"The composer “{scoped[2]}” is unknown or ambiguous.")


def in_order(aliases: list[Spelling]) -> list[Spelling]:
    return sorted(set(aliases), key=lambda alias: (alias[0], str(alias[1])))


def _quoted(name: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=";", lineterminator="").writerow([name])
    return text.getvalue()
