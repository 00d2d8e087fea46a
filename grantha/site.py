"""The admin site: a curator's menu and home page in place of the list of apps."""

from typing import Any, NamedTuple

from django.contrib import admin
from django.http import HttpRequest
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse

from imports.work.supervisor import workers_alive

MENU = {
    "Review": {
        "imports.importedkrithi": "Imported rows",
        "imports.mention": "Names to resolve",
        "catalog.disagreement": "Disagreements",
        "imports.candidate": "Catalogue duplicates",
        "catalog.action": "History",
    },
    "Catalogue": {
        "catalog.krithi": "Krithis",
        "catalog.raga": "Ragas",
        "catalog.tala": "Talas",
        "catalog.composer": "Composers",
        "catalog.deity": "Deities",
        "catalog.temple": "Temples",
        "catalog.krithiset": "Sets",
    },
    "Imports": {
        "imports.songlist": "Lists",
        "imports.batch": "Batches",
        "imports.source": "Sources",
        "imports.task": "Tasks",
        "imports.resolution": "Remembered spellings",
    },
    "People": {"auth.user": "Users", "catalog.token": "Tokens"},
}


class Link(NamedTuple):
    label: str
    url: str
    is_current: bool


class GranthaSite(admin.AdminSite):
    site_header = site_title = "Grantha"
    site_url = "/krithis/"
    empty_value_display = "—"

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        # django-q2 only runs our tasks; its own pages would show pickles and let staff schedule any function.
        if admin_class is None or not admin_class.__module__.startswith("django_q."):
            super().register(model_or_iterable, admin_class, **options)

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        context = super().each_context(request)
        return context | {"menu": self._menu(request, context["available_apps"]), "workers_alive": workers_alive}

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        from imports.admin.home import home_context  # that package registers itself with this site

        return super().index(request, home_context(request))

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        return redirect("admin:index")

    def _menu(self, request: HttpRequest, apps: list[dict[str, Any]]) -> list[tuple[str, list[Link]]]:
        allowed = {entry["model"]._meta.label_lower: entry["admin_url"] for app in apps for entry in app["models"]}
        home = reverse("admin:index")
        menu = [("", [Link("Home", home, request.path == home)])]
        for heading, labels in MENU.items():
            urls = {label: allowed[model] for model, label in labels.items() if allowed.get(model)}
            if urls:
                menu.append((heading, [Link(label, url, request.path.startswith(url)) for label, url in urls.items()]))
        return menu
