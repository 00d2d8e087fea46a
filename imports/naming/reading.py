"""Derives one row's plain fields from what its manifest, its page and its curator say."""

from typing import Any
from uuid import UUID

from catalog.fields import BY_NAME, DETAILS, TERM_FIELDS, Field
from catalog.matching.cells import is_blank
from catalog.models.krithis import Lyrics
from catalog.reading import pallavi_of
from imports.models import ImportedKrithi, Source
from imports.naming.cache import Resolver
from imports.naming.quality import quality_parts
from imports.naming.ragas import Claim, Verdict, ragamalika_claim, read_claim, weigh
from imports.naming.wrong_links import other_song

COMPOSER = BY_NAME["composer"]
USUAL_AUTHORITY = 2
WITHOUT_LYRIC = {
    "no_link": "No lyric: the list gives none, and no link.",
    "unfetched": "No lyric: the page has not been fetched.",
    "unreachable": "No lyric: the page could not be reached.",
    "gone": "No lyric: the link is dead.",
    "read": "No lyric: the page’s was proposed as a change, and has not been accepted.",
}


class RowReading:
    """`values` are the row's derived fields; `mentions` maps (kind, spelling, composer, entry) to "is unknown"."""

    def __init__(self, row: ImportedKrithi, lyrics: Lyrics, source: Source | None, resolver: Resolver) -> None:
        self._row, self._resolver = row, resolver
        self._blockers: list[str] = []
        self._warnings: list[str] = []
        self._doubts = 0
        self.mentions: dict[tuple[str, str, UUID | None, UUID | None], bool] = {}
        self.values: dict[str, Any] = {}

        self._read_titles()
        self._read_name(COMPOSER, source.composer if source else "")
        self._read_ragas()
        for field in TERM_FIELDS:
            if field is not COMPOSER:
                self._read_name(field)
        self._read_lyric(lyrics)
        self.values |= {"name_blockers": self._blockers, "names_settled": not self._blockers}
        authority = source.authority if source else USUAL_AUTHORITY
        parts = quality_parts(self.values, scripts=len(lyrics), authority=authority, doubts=self._doubts)
        self.values |= {"warnings": self._warnings, "quality_parts": parts, "quality": sum(parts.values())}

    def _read_titles(self) -> None:
        row = self._row
        listed = [row.listed.get("title", ""), *row.listed.get("other_titles", [])]
        title = row.edits.get("title") or listed[0] or row.scraped.get("title") or row.title
        others = [other for other in dict.fromkeys(row.edits.get("other_titles", listed)) if other and other != title]
        self.values |= {"title": title, "other_titles": others}
        for field in (field.name for field in DETAILS if not field.kind):
            self.values[field] = row.edits.get(field, row.listed.get(field) or row.scraped.get(field) or "")

    def _read_name(self, field: Field, usual: str = "") -> None:
        row, name, kind = self._row, field.name, field.kind
        on_page = row.scraped.get(name) or ""
        text = next((said for said in (row.listed.get(name), usual, on_page) if said and not is_blank(said)), "")
        if name in row.edits:
            term = self._chosen(kind, row.edits[name])
        else:
            term = self._match(kind, text, None, needed=True) if text else None
            if term and on_page and self._match(kind, on_page, None, needed=False) not in (None, term):
                self._doubt(f"The page gives the {name} as “{on_page}”, not “{text}”.")
        self.values |= {field.column: term, f"{name}_text": text}
        problems = self._blockers if field is COMPOSER else self._warnings
        if term is None and text and name not in row.edits:
            problems.append(f"The {name} “{text}” is unknown or ambiguous.")
        elif term is None and name in ("composer", "tala"):
            problems.append(f"No {name} is given.")

    def _read_ragas(self) -> None:
        row = self._row
        spelled = row.listed.get("ragas") or [row.scraped.get("raga") or ", ".join(row.scraped.get("ragas", []))]
        if "ragas" in row.edits:
            chosen = tuple(raga for id in row.edits["ragas"] if (raga := self._chosen("raga", id)))
            verdict = Verdict(ragas=chosen, ragamalika=len(chosen) > 1)
        else:
            verdict = self._weigh_claims()
        if not (verdict.ragas or verdict.unknown or verdict.disputed):
            unlisted = "It is a ragamalika whose ragas are not listed."
            self._warnings.append(unlisted if verdict.ragamalika else "No raga is given.")
        if verdict.ragamalika and not self.values["form"] and "form" not in row.edits:
            self.values["form"] = "ragamalika"
        self.values |= {
            "raga_text": "; ".join(spelled),
            "raga_id": verdict.ragas[0] if verdict.ragas else None,
            "raga_ids": [str(raga) for raga in verdict.ragas],
            "rival_raga_ids": [str(raga) for raga in verdict.rivals],
        }

    def _weigh_claims(self) -> Verdict:
        row, composer = self._row, self.values["composer_id"]

        def match(text: str) -> UUID | None:
            return self._match("raga", text, composer, needed=False)

        listed = [read_claim(cell, match) for cell in row.listed.get("ragas", [])]
        on_page: list[Claim] = []
        if len(row.scraped.get("ragas", [])) > 1:
            on_page.append(ragamalika_claim(row.scraped["ragas"], match))
        elif row.scraped.get("raga"):
            on_page.append(read_claim(row.scraped["raga"], match))
        verdict = weigh(listed + on_page, self._resolver.lexicon.family)
        for name in verdict.unknown:
            self._match("raga", name, composer, needed=True)
            self._blockers.append(f"The raga “{name}” is unknown or ambiguous.")
        if verdict.disputed:
            said = [
                f"the {who} says " + " and ".join(f"“{claim.text}”" for claim in claims)
                for who, claims in (("manifest", listed), ("page", on_page))
                if claims
            ]
            cell, *others = {claim.text for claim in listed + on_page}
            trouble = "; ".join(said) if others else f"“{cell}” names more than one"
            self._blockers.append(f"Competing ragas: {trouble}.")
        return verdict

    def _read_lyric(self, lyrics: Lyrics) -> None:
        self.values |= {"pallavi": pallavi_of(lyrics), "has_lyric": bool(lyrics)}
        if not lyrics:
            self._warnings.append(WITHOUT_LYRIC.get(self._row.page, "No lyric: the page holds no krithi."))
        titles = [self.values["title"], *self.values["other_titles"]]
        if wrong_link := other_song(titles, self._row.scraped.get("title"), lyrics):
            self._doubt(wrong_link)
        for warning in self._row.scraped.get("warnings", []):
            self._doubt(warning)

    def _match(self, kind: str, text: str, composer: UUID | None, *, needed: bool) -> UUID | None:
        term = self._resolver.match(kind, text, composer)
        mention = (kind, text, composer, term)
        self.mentions[mention] = self.mentions.get(mention, False) or (needed and term is None)
        return term

    def _chosen(self, kind: str, id: str | None) -> UUID | None:
        lexicon = self._resolver.lexicon
        if not id or UUID(id) not in lexicon.terms:
            return None
        term = lexicon.surviving(UUID(id))
        self.mentions[kind, "", None, term] = False
        return term

    def _doubt(self, warning: str) -> None:
        self._warnings.append(warning)
        self._doubts += 1
