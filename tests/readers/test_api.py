import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client

from catalog.models import Krithi, Raga
from catalog.records import krithi_records
from catalog.tokens import create_token
from imports.models import Batch
from imports.review.approving import approve_as_new
from tests.support.krithis import add_krithi, pallavi
from tests.support.people import person
from tests.support.rows import song, stage

LIST = b"Title,Raga,Composer\nNidhi chala,Kalyani,Tyagaraja\n,Todi,Tyagaraja\n"


def with_token(role):
    return Client(headers={"Authorization": f"Bearer {create_token(user=person(role), name='test')}"})


def upload(client, content=LIST, **options):
    return client.post("/api/v1/batches", {"file": SimpleUploadedFile("songs.csv", content), "fetch": False, **options})


def test_a_krithi_has_the_fields_of_the_export_and_an_item_lacks_the_lyrics(client):
    krithi = add_krithi("nidhi", lyrics=pallavi("rAmuni sannidhi"), url="https://a.example/1", state="published")
    assert client.get(f"/api/v1/krithis/{krithi.pk}").json() == krithi_records([krithi.pk])[0]
    item = krithi_records([krithi.pk], lyrics=False)[0] | {"matched_line": "rAmuni sannidhi"}
    assert client.get("/api/v1/krithis?q=ramuni").json() == {"items": [item], "count": 1, "cut_short": False}


def test_pages_and_filters(client):
    for title, raga in [("c", "Todi"), ("B", "Todi"), ("a", "Sri")]:
        add_krithi(title, [raga], state="published", form=raga)

    def listed(**query):
        answer = client.get("/api/v1/krithis", query).json()
        return [item["title"] for item in answer["items"]], answer["count"]

    assert listed(limit=2, offset=1) == (["B", "c"], 3)
    assert listed(raga="thodi") == listed(raga=Raga.objects.get(name="Todi").pk) == listed(form="TODI")
    assert listed(raga="thodi", q="c") == (["c"], 1)
    assert client.get("/api/v1/krithis?raga=xyzzy").status_code == 400


@pytest.mark.parametrize("query", ["limit=101", "limit=0", "offset=-1", f"offset={10**30}", "limit=many"])
def test_sizes_are_bounded(client, query):
    assert client.get(f"/api/v1/krithis?{query}").status_code == 422


def test_the_vocabulary_gives_scales_and_other_names(client):
    raga = client.get("/api/v1/vocabulary/raga?q=hamsadvani").json()["items"][0]
    assert (raga["name"], raga["arohana"][:4]) == ("Hamsadhwani", "S R2")
    assert raga["parent"]["id"] == str(Raga.objects.get(name="Hamsadhwani").parent_id)
    assert client.get("/api/v1/vocabulary/raga").json()["count"] == Raga.objects.count()


def test_the_openapi_document_describes_every_route(client):
    document = client.get("/api/v1/openapi.json").json()
    assert {"/api/v1/krithis/{id}", "/api/v1/changes"} <= document["paths"].keys()
    assert document["components"]["securitySchemes"].keys() == document["security"][1].keys()


def test_publish_takes_only_drafts_and_export_can_take_only_those(capsys, tmp_path):
    [row] = stage(song("listed"))
    approve_as_new(row_id=row.pk, user=None)
    for state in ("draft", "in_review", "archived"):
        add_krithi(state, state=state)
    call_command("publish", batch=Batch.objects.get().pk)
    assert Krithi.objects.get(state="published").title == "listed"
    call_command("publish")
    call_command("publish")
    assert capsys.readouterr().out.splitlines() == [*["1 marked as published"] * 2, "There is no draft to publish."]
    call_command("export", "catalog", state="published", output=tmp_path / "out.jsonl")
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["title"] for line in lines] == ["draft", "listed"]
