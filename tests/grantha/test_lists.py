"""What every list has in common."""

import pytest
from django.contrib import admin
from django.urls import reverse

from catalog.admin.lists import QuickListAdmin
from tests.support.people import signed_in
from tests.support.rows import song, stage
from tests.support.tab import Tab

pytestmark = pytest.mark.django_db
HUGE = "9" * 30


def test_a_mangled_address_or_selection_is_no_error():
    admin.autodiscover()
    client = signed_in("Administrator")
    for model, model_admin in admin.site._registry.items():
        assert isinstance(model_admin, QuickListAdmin)
        if model._meta.model_name in ("job", "mention", "disagreement", "candidate"):
            continue
        url = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        for query in ("id__regex=(", f"id__in={HUGE}", "id__range=1"):
            assert client.get(f"{url}?{query}").url == f"{url}?e=1"
        for ticked in ("x", HUGE) if model_admin.actions else ():
            assert client.post(url, {"action": "any", "index": 0, "_selected_action": ticked}).url == url
    assert "not understood" in client.get(reverse("admin:index")).text


def test_a_nul_in_a_reviews_filters_is_no_error():
    (row,) = stage(song("Endaro"))
    assert Tab().open("imports_importedkrithi_change", row.pk, query="?_changelist_filters=spelling%3D%2500").title


def test_a_search_of_the_catalogue_leads_on_to_undecided_rows_and_they_to_publishing():
    stage(song("Vatapi ganapatim"), song("Endaro"))
    tab = Tab()
    assert "The catalogue is empty" in tab.open("catalog_krithi_changelist").text
    assert "Nothing matches" in tab.open("catalog_krithi_changelist", query="?q=वातापि").text
    assert tab.follow("Look among the imported rows").listed == ["Vatapi ganapatim"]
    tab.follow("Vatapi").press("Approve")
    tab.open("index").follow("draft to publish").follow("Vatapi").press("Publish")
    assert tab.texts("//main//h1") == ["Vatapi ganapatim Published"] and "Publish" not in tab.buttons
    assert "Marked “Vatapi ganapatim” as published" in tab.text
