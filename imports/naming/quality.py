"""A row's quality, out of 100, as four parts that a curator can see."""

from collections.abc import Mapping
from typing import Any

from catalog.fields import TERM_FIELDS

FULL_MARKS = {"completeness": 40, "resolution": 30, "source": 15, "validation": 15}
TIERS = {"Excellent": 85, "Good": 70, "Fair": 50, "Poor": 0}  # each with its lowest score
HIGHEST_AUTHORITY = 5


def quality_parts(values: Mapping[str, Any], *, scripts: int, authority: int, doubts: int) -> dict[str, int]:
    """`values` are the row's derived fields, and `doubts` counts what its page gave reason to distrust."""
    given = {kind: bool(values[f"{kind}_text"] or values[f"{kind}_id"]) for kind in ("composer", "raga", "tala")}
    unresolved = [it for it in TERM_FIELDS if it.spelled and values[it.spelled] and not values[it.column]]
    shares = {
        "completeness": (2 * given["composer"] + 2 * given["raga"] + given["tala"] + 4 * (scripts > 0) + (scripts > 1))
        / 10,
        "resolution": 1 - len(values["name_blockers"]) * 2 / 3 - len(unresolved) / 6,
        "source": authority / HIGHEST_AUTHORITY,
        "validation": 1 - doubts / 2 if scripts else 0,
    }
    return {part: round(FULL_MARKS[part] * max(share, 0)) for part, share in shares.items()}


def tier(quality: int) -> str:
    return next(name for name, lowest in TIERS.items() if quality >= lowest)
