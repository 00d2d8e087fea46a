"""Model-labelled pairs, written for this project; some titles and credits are made up to be hard.

A plain pair is one song beyond doubt, a hard pair one song that a person must confirm, and the rest are two songs.
"""

import csv
from pathlib import Path

import pytest

from imports.models import Candidate
from tests.support.rows import song, stage

LEVELS = {"plain": {"strong"}, "hard": {"strong", "possible"}, "different": {"possible", None}}


@pytest.mark.django_db
def test_each_pair_is_offered_at_the_level_that_its_label_allows():
    with Path(__file__).with_name("labelled_pairs.csv").open(encoding="utf-8", newline="") as file:
        pairs = list(csv.DictReader(file))
    firsts = stage(*(song(pair["title"], pair["raga"], pair["composer"]) for pair in pairs))
    sites = ["songs.example" if pair["one_site"] else "other.example" for pair in pairs]
    others = stage(
        *(
            song(pair["other_title"], pair["other_raga"], pair["other_composer"], url=f"https://{site}/{number}")
            for number, (pair, site) in enumerate(zip(pairs, sites, strict=True))
        )
    )
    levels = {(candidate.song, candidate.other): candidate.level for candidate in Candidate.objects.all()}
    wrong = [
        (first.title, other.title, levels.get((other.pk, first.pk)))
        for pair, first, other in zip(pairs, firsts, others, strict=True)
        if levels.get((other.pk, first.pk)) not in LEVELS[pair["kind"]]
    ]
    assert wrong == []
