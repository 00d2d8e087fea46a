"""Adding a colleague takes a name, a role and a password."""

from typing import Any

from axes.models import AccessAttempt
from axes.utils import reset
from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminPasswordChangeForm, UserCreationForm
from django.contrib.auth.models import Group, User
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from catalog.admin.lists import QuickListAdmin
from grantha.roles import ADMINISTRATOR, CURATOR, ROLES


def role_of(user: User) -> str:
    held = {ADMINISTRATOR} if user.is_superuser else {group.name for group in user.groups.all()}
    return next((role for role in reversed(ROLES) if role in held), "")


def _role_field() -> forms.ChoiceField:
    choices = [(role, f"{role}: {powers}") for role, powers in ROLES.items()]
    return forms.ChoiceField(choices=choices, initial=CURATOR, widget=forms.RadioSelect({"class": "radiolist"}))


class NewPersonForm(UserCreationForm[User]):
    role = _role_field()


class PersonForm(forms.ModelForm[User]):
    editor: Any = None
    role = _role_field()
    is_active = forms.BooleanField(
        label="Can sign in", required=False, help_text="Untick this when someone leaves. Their history stays."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["role"] = role_of(self.instance)
        self.initial["is_active"] = self.instance.is_active and self.instance.is_staff

    def clean(self) -> None:
        super().clean()
        steps_down = "role" in self.changed_data or not self.cleaned_data.get("is_active")
        if self.instance == self.editor and steps_down:
            raise forms.ValidationError("Ask another administrator to change your own role or close your account.")


class NewPasswordForm(AdminPasswordChangeForm):
    """Without the stock choice of signing in by some other means, which Grantha does not have."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields.pop("usable_password", None)


class PersonAdmin(QuickListAdmin, UserAdmin[User]):
    form = PersonForm
    add_form = NewPersonForm
    add_form_template = None
    change_password_form = NewPasswordForm
    change_user_password_template = "admin/people/password.html"
    add_fieldsets = [(None, {"fields": ["username", "first_name", "last_name", "role", "password1", "password2"]})]
    fieldsets = [(None, {"fields": ["username", "first_name", "last_name", "role", "is_active", "new_password"]})]
    readonly_fields = ["new_password"]
    list_display = ["username", "first_name", "last_name", "role", "access", "last_login"]
    list_filter = []
    search_fields = ["username", "first_name", "last_name"]
    search_help_text = "Name"
    actions = ["let_try_again"]

    @admin.display(description="Role")
    def role(self, user: User) -> str:
        return role_of(user)

    @admin.display(description="Access")
    def access(self, user: Any) -> str:
        if not (user.is_active and user.is_staff):
            tone, words = "plain", "Cannot sign in"
        elif not user.has_usable_password():
            tone, words = "warn", "Has no password"
        else:
            tone, words = ("bad", "Locked out") if user.is_locked_out else ("good", "Can sign in")
        return format_html('<span class="badge {}">{}</span>', tone, words)

    @admin.display(description="Password")
    def new_password(self, user: User) -> str:
        return format_html('<a href="{}">Set a new one</a>', reverse("admin:auth_user_password_change", args=[user.pk]))

    @admin.action(description="Unlock after wrong passwords", permissions=["change"])
    def let_try_again(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            reset(username=user.username)
        self.message_user(request, "They can try to sign in again now.")

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        failures = AccessAttempt.objects.filter(
            username=OuterRef("username"),
            failures_since_start__gte=settings.AXES_FAILURE_LIMIT,
            attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME,
        )
        return super().get_queryset(request).annotate(is_locked_out=Exists(failures)).prefetch_related("groups")

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, *args, **kwargs)
        form.editor = request.user
        return form

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        role = form.cleaned_data["role"]
        obj.is_staff, obj.is_superuser = True, obj.is_superuser and role == ADMINISTRATOR
        obj.save()
        obj.groups.set([Group.objects.get(name=role)])

    def response_add(self, request: HttpRequest, obj: User, post_url_continue: str | None = None) -> HttpResponse:
        # The stock user admin goes on to a second form, and here there is nothing left to fill in.
        return admin.ModelAdmin.response_add(self, request, obj, post_url_continue)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False
