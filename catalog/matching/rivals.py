"""A close runner-up makes a match doubtful, unless it is one more copy of the same song."""

from collections.abc import Hashable, Mapping
from typing import TypeVar

from catalog.matching.evidence import RUNNER_UP, SAME_PAGE, STRONG, Evidence, level, score

Song = TypeVar("Song", bound=Hashable)
Contenders = Mapping[Song, Mapping[Song, tuple[Evidence, ...]]]
CLOSE = 0.85
"""The least score that counts as a contender."""
MARGIN = 0.08


def is_close(evidence: tuple[Evidence, ...]) -> bool:
    return bool(evidence) and score(evidence) >= CLOSE


def without_runner_up(evidence: tuple[Evidence, ...]) -> tuple[Evidence, ...]:
    """What two songs say of each other, whatever other songs there are."""
    return evidence[:-1] if evidence[-1:] == (RUNNER_UP,) else evidence


def with_runner_up(song: Song, other: Song, contenders: Contenders[Song]) -> tuple[Evidence, ...]:
    """A close match's evidence, given both songs' close candidates. A match by page has no rival, and is none."""
    own = without_runner_up(contenders[song][other])
    if level(own) != STRONG or SAME_PAGE in own:
        return own
    least = score(own) - MARGIN
    rivalled = any(
        third != second and third not in contenders[second] and score(evidence) >= least and SAME_PAGE not in evidence
        for first, second in ((song, other), (other, song))
        for third, evidence in contenders[first].items()
    )
    return (*own, RUNNER_UP) if rivalled else own
