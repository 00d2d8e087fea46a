"""What krithis and names have in common: a page to read, and a form that loses nobody's typing."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.urls import URLPattern

from catalog.admin.base import ListAdmin, own_address
from catalog.admin.edits import Edit, EntryForm, form_for
from catalog.admin.merging import MergingAdmin
from catalog.admin.reporting import report
from catalog.errors import Refusal
from catalog.history.versions import last_change
from catalog.storage.transactions import write_transaction


class Replaced(Refusal):
    """What was being edited has become part of `successor`, a krithi or a name."""

    def __init__(self, message: str, successor: Any) -> None:
        super().__init__(message)
        self.successor = successor


class EditingAdmin(ListAdmin):
    entry_form: type[EntryForm]

    def editable(self, request: HttpRequest, id: UUID) -> Any:
        if entry := self.get_queryset(request).filter(pk=id).first():
            return entry
        gone = self.model._base_manager.filter(pk=id).first()
        if gone is None or not gone.merged_into_id:
            raise Refusal(f"That {self.opts.verbose_name} no longer exists.{last_change(id)}")
        successor = self.get_queryset(request).get(pk=gone.merged_into_id)
        raise Replaced(f"“{gone}” has been merged into “{successor}”.{last_change(id)}", successor)

    def address_of(self, request: HttpRequest, entry: Any) -> str:
        """Where Save and Cancel lead."""
        usual = self.url("change", entry.pk) if entry else self.url("changelist")
        return own_address(request, request.GET.get("next")) or usual

    def edit(
        self, request: HttpRequest, id: UUID | None = None, form_class: type[EntryForm] | None = None
    ) -> HttpResponse:
        form_class = form_class or self.entry_form
        if request.method != "POST":
            entry = self.editable(request, id) if id else None
            return self.show_form(request, entry, form_for(form_class, entry))
        edit, entry = Edit(form_class, request.POST), None
        form = form_for(form_class, None, request.POST)
        try:
            with write_transaction():
                clashes: list[str] = []
                if id:
                    entry = self.editable(request, id)
                    form, clashes = edit.form_over(entry)
                if clashes or edit.unplaced or not form.is_valid():
                    return self.show_form(request, entry, form, clashes=clashes, unplaced=edit.unplaced)
                saved, action = form.save(entry, user=request.user)
        except Replaced as replaced:
            admin: Any = self.admin_site.get_model_admin(type(replaced.successor))
            form, _ = edit.form_over(replaced.successor, admin.entry_form)
            notes = {"replaced": replaced, "unplaced": edit.unplaced}
            post_to = admin.url("edit", replaced.successor.pk)
            return admin.show_form(request, replaced.successor, form, post_to=post_to, **notes)
        except Refusal as refusal:
            return self.show_form(request, entry, form, refusal=refusal, is_gone=id and not entry)
        report(request, action, "" if id else self.url("changelist"), otherwise="There was nothing new to save.")
        return HttpResponseRedirect(self.address_of(request, saved))

    def show_form(self, request: HttpRequest, entry: Any, form: EntryForm, **context: Any) -> HttpResponse:
        title = (
            f"Edit {entry}" if entry else "Not saved" if context.get("is_gone") else f"Add a {self.opts.verbose_name}"
        )
        context = {"title": title, "entry": entry, "form": form, "back": self.address_of(request, entry)} | context
        return self.render(request, "admin/catalog/edit.html", **context)


class EntryAdmin(EditingAdmin, MergingAdmin):
    sheet_template: str

    def sheet_context(self, entry: Any) -> dict[str, Any]:
        raise NotImplementedError

    def pages(self) -> list[URLPattern]:
        may_view, may_change = (f"catalog.{verb}_{self.opts.model_name}" for verb in ("view", "change"))
        return [
            self.page("<uuid:id>/change/", self.sheet, "change", permission=may_view),
            self.page("<uuid:id>/edit/", self.edit, "edit", permission=may_change, post=may_change),
            *super().pages(),
        ]

    def sheet(self, request: HttpRequest, id: UUID) -> HttpResponse:
        if target := self.model._base_manager.filter(pk=id).values_list("merged_into", flat=True).first():
            return HttpResponseRedirect(self.url("change", target))
        entry = get_object_or_404(self.get_queryset(request), pk=id)
        return self.render(
            request,
            self.sheet_template,
            title=str(entry),
            entry=entry,
            may_change=self.has_change_permission(request),
            may_delete=self.has_delete_permission(request),
            **self.sheet_context(entry),
        )
