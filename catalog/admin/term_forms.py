from typing import Any

from django import forms

from catalog import editing
from catalog.admin.edits import EntryForm
from catalog.admin.fields import AliasesField, term_field
from catalog.editing.term_checks import Invalid
from catalog.editing.terms import HIGHEST
from catalog.models import Action, Term


class TermForm(EntryForm):
    kind: str

    name = forms.CharField(max_length=200)
    aliases = AliasesField(
        label="Other names",
        required=False,
        help_text="Everyday differences of spelling and script are understood without being listed.",
    )
    notes = forms.CharField(required=False, widget=forms.Textarea({"rows": 3}))
    # Shown once a name turns out to look like another entry's.
    different = forms.Field(
        label="Use the name all the same?",
        required=False,
        widget=forms.MultipleHiddenInput,
        help_text="Rows spelled this way, now or later, will then no longer go to the other entry.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["aliases"].widget.scoped = self.kind != "composer"
        for last in ("aliases", "notes"):
            self.fields[last] = self.fields.pop(last)
        self.order_fields(["different"])
        self._ask_about(self["different"].data or [])

    def start_from(self, entry: Term) -> None:
        super().start_from(entry)
        self.initial["aliases"] = list(entry.aliases.order_by("text").values_list("text", "scope"))

    def save(self, entry: Term | None, *, user: Any) -> tuple[Term, Action | None]:
        values = {name: value for name, value in self.cleaned_data.items() if name != "version"}
        aliases, different = values.pop("aliases"), values.pop("different") or []
        try:
            return editing.save_term(
                kind=self.kind,
                term_id=entry.pk if entry else None,
                values=values,
                aliases=aliases,
                user=user,
                different=different,
            )
        except Invalid as invalid:
            self._ask_about([*different, *(problem.look_alike for problem in invalid.problems if problem.look_alike)])
            raise

    def _ask_about(self, names: list[str]) -> None:
        if names:
            choices = [(name, f"“{name}” is a different {self.kind}") for name in dict.fromkeys(names)]
            self.fields["different"].widget = forms.CheckboxSelectMultiple(choices=choices)


class RagaForm(TermForm):
    kind = "raga"

    arohana = forms.CharField(max_length=100, required=False, help_text="Such as S R2 G3 P D2 S.")
    avarohana = forms.CharField(max_length=100, required=False)
    melakarta = forms.IntegerField(
        min_value=1, max_value=HIGHEST["melakarta"], required=False, help_text="Its number, if it is one."
    )
    parent = term_field("raga", label="Janya of")
    borrows_notes = forms.BooleanField(required=False, help_text="It uses notes that its parent lacks.")
    counterpart = term_field("raga", help_text="Its name in the other school.")


class TalaForm(TermForm):
    kind = "tala"

    jati = forms.CharField(max_length=20, required=False)
    nadai = forms.CharField(max_length=20, required=False)
    kalai = forms.IntegerField(min_value=1, max_value=HIGHEST["kalai"], required=False)
    beats = forms.IntegerField(min_value=1, max_value=HIGHEST["beats"], required=False)


FORMS = {kind: type("NameForm", (TermForm,), {"kind": kind}) for kind in ("composer", "deity", "temple")}
FORMS |= {"raga": RagaForm, "tala": TalaForm}
