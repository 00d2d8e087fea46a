from urllib.parse import urlencode

import pytest
from django.test import Client

from catalog.tokens import create_token
from tests.support.people import person, signed_in

pytestmark = pytest.mark.django_db
MANY, LONG = {"field": ["a"] * 1100}, {"field": "a" * 2**21}
SENDS = {
    "address": lambda client, values: client.get("/admin/login/", values),
    "multipart": lambda client, values: client.post("/admin/login/", values),
    "encoded": lambda client, values: client.post(
        "/admin/login/", urlencode(values, doseq=True), content_type="application/x-www-form-urlencoded"
    ),
}


@pytest.mark.parametrize(
    ("send", "values"), [*((send, MANY) for send in SENDS), ("multipart", LONG), ("encoded", LONG)]
)
def test_only_someone_known_may_send_a_large_form(send, values):
    def bearing(token):
        return Client(headers={"Authorization": f"Bearer {token}"})

    for stranger in (Client(), bearing("wrong")):
        assert SENDS[send](stranger, values).status_code == 400
        assert SENDS[send](stranger, {"field": ["a"] * 900}).status_code == 200
    for known in (signed_in("Viewer"), bearing(create_token(user=person("Curator"), name="script"))):
        assert SENDS[send](known, values).status_code in (200, 302)
