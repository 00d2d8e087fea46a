"""The upload page: django-import-export's two steps, with a summary for a preview and the staging left to workers."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.core.signing import BadSignature
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.http import content_disposition_header
from import_export.admin import ImportMixin
from import_export.forms import ConfirmImportForm, ImportForm

from catalog.admin.base import guarded
from catalog.errors import Refusal
from catalog.models import Composer
from imports import exporting
from imports.exporting.reports import export_refusals
from imports.manifest import limits
from imports.manifest.preview import refused_lines
from imports.manifest.resource import KEPT_SECONDS, ManifestFormat, ManifestResource, Result, UploadStorage
from imports.manifest.versions import composer_name
from imports.models import Batch

TRIAL_ROWS = 10
MAY_UPLOAD, MAY_APPROVE = "imports.add_batch", "imports.decide_importedkrithi"


@contextmanager
def _as_field_error() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise forms.ValidationError(str(refusal)) from refusal


class Options(forms.Form):
    format = forms.CharField(required=False, widget=forms.HiddenInput)
    composer = forms.CharField(
        required=False,
        help_text="Optional, for rows that name none. Left empty, the site’s own is used.",
        widget=forms.TextInput({"list": "composers", "size": 36}),
    )
    no_fetch = forms.BooleanField(
        required=False, label="Don’t fetch the pages", help_text="Review at once; get the lyrics later."
    )
    trial = forms.BooleanField(
        required=False, label=f"Try the first {TRIAL_ROWS}", help_text="The rest can follow from the batch’s page."
    )
    auto_approve = forms.BooleanField(
        required=False, label="Approve automatically", help_text="Only rows that need no decision."
    )

    def clean_composer(self) -> str:
        with _as_field_error():
            return composer_name(self.cleaned_data["composer"])

    def clean_format(self) -> str:
        return "0"  # the only one


class UploadForm(Options, ImportForm):
    import_file = forms.FileField(label="Spreadsheet", widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}))

    def clean_import_file(self) -> UploadedFile:
        with _as_field_error():
            limits.check_size(self.cleaned_data["import_file"].size)
        return self.cleaned_data["import_file"]


class ConfirmForm(Options, ConfirmImportForm):
    anew = forms.BooleanField(required=False)


class ManifestUploadMixin(ImportMixin):
    import_export_change_list_template = None
    import_template_name = "admin/imports/upload.html"
    import_form_class = UploadForm
    confirm_form_class = ConfirmForm
    import_formats = [ManifestFormat]
    resource_classes = [ManifestResource]
    tmp_storage_class = UploadStorage
    import_file_name_max_age = KEPT_SECONDS

    def get_urls(self) -> list[URLPattern]:
        views = {
            "example": guarded(self.download_example, get=MAY_UPLOAD),
            "refused": guarded(self.download_refused, post=MAY_UPLOAD),
        }
        downloads = [
            path(f"import/{name}/", self.admin_site.admin_view(view), name=f"imports_batch_import_{name}")
            for name, view in views.items()
        ]
        return downloads + super().get_urls()

    def get_import_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return {"composers": Composer.objects.values_list("name", flat=True), "limits": limits}

    def import_action(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        response = super().import_action(request, **kwargs)
        previewing = "confirm_form" in response.context_data
        response.context_data["title"] = "Check before importing" if previewing else "Upload a manifest"
        if previewing:
            response.template_name = "admin/imports/upload_preview.html"
        return response

    def write_to_tmp_storage(self, import_file: UploadedFile, input_format: ManifestFormat) -> UploadStorage:
        storage = UploadStorage()
        storage.save(import_file.read())  # the stock method copies all that it has read for each 64 kB
        return storage

    def add_data_read_fail_error_to_form(self, form: UploadForm, e: Exception) -> None:
        if not isinstance(e, Refusal):
            raise e
        form.add_error("import_file", str(e))

    def get_confirm_form_initial(self, request: HttpRequest, import_form: UploadForm | None) -> dict[str, Any]:
        chosen = {name: import_form.cleaned_data[name] for name in Options.base_fields} if import_form else {}
        return super().get_confirm_form_initial(request, import_form) | chosen

    def get_import_data_kwargs(self, *, request: HttpRequest, form: Options, **kwargs: Any) -> dict[str, Any]:
        chosen = form.cleaned_data
        options = {
            "composer": chosen["composer"],
            "fetch": not chosen["no_fetch"],
            "limit": TRIAL_ROWS if chosen["trial"] else None,
            "auto_approve": chosen["auto_approve"] and request.user.has_perm(MAY_APPROVE),
            "anew": chosen.get("anew", False),
        }
        return {"options": options}

    def process_import(self, request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        def confirm(request: HttpRequest) -> HttpResponse:
            if not self.create_confirm_form(request).is_valid():
                return self._reject_import_file_name(request)
            return super(ManifestUploadMixin, self).process_import(request, **kwargs)

        return guarded(confirm, post=MAY_UPLOAD)(request)

    def process_result(self, result: Result, request: HttpRequest) -> HttpResponse:
        assert result.batch
        if result.batch.status == Batch.Status.FINISHED:
            messages.info(request, "This file has been imported already, and nothing was left to do.")
        return redirect("admin:imports_batch_change", result.batch.pk)

    def download_example(self, request: HttpRequest) -> HttpResponse:
        content = files("imports.manifest").joinpath("example.csv").read_bytes()
        headers = {"Content-Disposition": content_disposition_header(True, "example-manifest.csv")}
        return HttpResponse(content, content_type="text/csv; charset=utf-8", headers=headers)

    def download_refused(self, request: HttpRequest) -> HttpResponseBase:
        try:
            name = self._unsign_import_file_name(request, request.POST.get("import_file_name", ""))
        except BadSignature:
            return self._reject_import_file_name(request)
        manifest = ManifestFormat().create_dataset(UploadStorage(name=name).read())
        return exporting.respond(export_refusals(refused_lines(manifest), manifest.headers), "csv")
