from typing import Any

from django import forms

from catalog import editing
from catalog.admin.edits import EntryForm
from catalog.admin.fields import AliasesField, term_field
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

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["aliases"].widget.scoped = self.kind != "composer"
        for last in ("aliases", "notes"):
            self.fields[last] = self.fields.pop(last)

    def start_from(self, entry: Term) -> None:
        super().start_from(entry)
        self.initial["aliases"] = list(entry.aliases.order_by("text").values_list("text", "scope"))

    def save(self, entry: Term | None, *, user: Any, expected: str) -> tuple[Term, Action | None]:
        return editing.save_term(
            kind=self.kind,
            term_id=entry.pk if entry else None,
            values={name: value for name, value in self.cleaned_data.items() if name not in ("version", "aliases")},
            aliases=self.cleaned_data["aliases"],
            user=user,
            expected=expected if entry else None,
        )


class RagaForm(TermForm):
    kind = "raga"

    arohana = forms.CharField(max_length=100, required=False, help_text="Such as S R2 G3 P D2 S.")
    avarohana = forms.CharField(max_length=100, required=False)
    melakarta = forms.IntegerField(min_value=1, max_value=72, required=False, help_text="Its number, if it is one.")
    parent = term_field("raga", label="Janya of")
    borrows_notes = forms.BooleanField(required=False, help_text="It uses notes that its parent lacks.")
    counterpart = term_field("raga", help_text="Its name in the other school.")


class TalaForm(TermForm):
    kind = "tala"

    jati = forms.CharField(max_length=20, required=False)
    nadai = forms.CharField(max_length=20, required=False)
    kalai = forms.IntegerField(min_value=1, max_value=16, required=False)
    beats = forms.IntegerField(min_value=1, max_value=1000, required=False)


FORMS = {kind: type("NameForm", (TermForm,), {"kind": kind}) for kind in ("composer", "deity", "temple")}
FORMS |= {"raga": RagaForm, "tala": TalaForm}
