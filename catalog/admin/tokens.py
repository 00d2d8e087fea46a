from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from catalog import tokens
from catalog.admin.base import ListAdmin
from catalog.admin.reporting import counted
from catalog.models import Token


@admin.register(Token)
class TokenAdmin(ListAdmin):
    introduction = "A program that sends your token can read the published krithis and upload lists in your name."
    when_empty = "You have no tokens."
    list_display = ["name", "user", "created_at", "revoked_at"]
    list_display_links = None
    list_select_related = ["user"]
    ordering = ["-id"]
    actions = ["revoke"]

    def pages(self) -> list[URLPattern]:
        return [self.page("add/", self.add, "add", permission="catalog.add_token", post="catalog.add_token")]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("catalog.add_token")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Token]:
        """One's own; everyone's for whoever manages people."""
        every = super().get_queryset(request)
        return every if request.user.has_perm("auth.change_user") else every.filter(user=request.user.pk)

    def add(self, request: HttpRequest) -> HttpResponse:
        secret = request.method == "POST" and tokens.create_token(user=request.user, name=request.POST.get("name", ""))
        return self.render(request, "admin/catalog/token.html", title="Add a token", secret=secret)

    @admin.action(description="Revoke", permissions=["change"])
    def revoke(self, request: HttpRequest, selected: QuerySet[Token]) -> None:
        messages.success(request, f"Revoked {counted(tokens.revoke(selected), 'token')}.")
