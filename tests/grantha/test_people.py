import pytest
from django.contrib.auth.models import User
from django.test import Client

from tests.support.people import person, signed_in
from tests.support.tab import Tab

pytestmark = pytest.mark.django_db

USERS, PASSWORD = "/admin/auth/user/", "veena and tambura"


def sign_in(name, password, address="127.0.0.1"):
    return Client().post("/admin/login/", {"username": name, "password": password}, REMOTE_ADDR=address).status_code


@pytest.mark.parametrize(
    ("permission", "roles"),
    [
        ("catalog.view_krithi imports.view_batch", "Viewer Curator Administrator"),
        ("catalog.change_krithi catalog.delete_raga catalog.undo_action", "Curator Administrator"),
        ("imports.add_batch imports.decide_importedkrithi", "Curator Administrator"),
        ("imports.change_source imports.delete_batch auth.view_user auth.add_user", "Administrator"),
    ],
)
def test_each_role_has_its_permissions(permission, roles):
    people = {role: person(role) for role in ("Viewer", "Curator", "Administrator")}
    for name in permission.split():
        assert [role for role, user in people.items() if user.has_perm(name)] == roles.split()


def test_an_administrator_adds_a_colleague_in_one_form():
    administrator, form = signed_in("Administrator"), {"username": "new", "role": "Curator"}
    assert (
        "too common"
        in administrator.post(f"{USERS}add/", form | {"password1": "password", "password2": "password"}).text
    )
    assert administrator.post(f"{USERS}add/", form | {"password1": PASSWORD, "password2": PASSWORD}).url == USERS
    assert sign_in("new", PASSWORD) == 302
    assert User.objects.get(username="new").has_perm("catalog.change_krithi")


def test_a_lesser_role_takes_a_superusers_powers_away_but_never_ones_own():
    administrator, first = signed_in("Administrator"), User.objects.create_superuser("first")
    for user in User.objects.all():
        administrator.post(f"{USERS}{user.pk}/change/", {"username": user.username, "role": "Viewer", "is_active": 1})
    assert not User.objects.get(pk=first.pk).has_perm("catalog.change_krithi")
    assert User.objects.get(username="administrator").has_perm("auth.change_user")


def test_wrong_passwords_lock_one_name_at_one_address_until_it_is_unlocked():
    locked, _ = (person("Curator", name, PASSWORD) for name in ("one", "other"))
    assert [sign_in("one", "guess") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert sign_in("one", PASSWORD) == 429
    assert sign_in("other", PASSWORD) == sign_in("one", PASSWORD, "192.0.2.7") == 302
    signed_in("Administrator").post(USERS, {"action": "let_try_again", "_selected_action": locked.pk})
    assert sign_in("one", PASSWORD) == 302


@pytest.mark.parametrize("name", ["a\0b", "x" * 1000])
def test_a_name_that_cannot_be_stored_is_just_refused(name):
    assert sign_in(name, "guess") == 200


def test_the_list_says_who_can_sign_in_and_why_others_cannot():
    person("Curator", "able", PASSWORD), person("Curator", "locked", PASSWORD), person("Curator", "passwordless")
    User.objects.create_user("outsider", password=PASSWORD)
    for _ in range(5):
        sign_in("locked", "guess")
    tab = Tab("Administrator").open("auth_user_changelist")
    access = dict(zip(tab.listed, tab.texts("//td[@class='field-access']"), strict=True))
    assert [access[name] for name in ("able", "locked", "passwordless", "outsider")] == [
        *("Can sign in", "Locked out", "Has no password", "Cannot sign in")
    ]


def test_the_password_page_only_sets_a_password():
    tab = Tab("Administrator").open("auth_user_password_change", person("Curator", "one", "old one").pk)
    assert "LDAP" not in tab.response.text and "authentication" not in tab.text
    assert "required" in tab.press("Set the password").text
    tab.press("Set the password", password1=PASSWORD, password2=PASSWORD)
    assert sign_in("one", PASSWORD) == 302
