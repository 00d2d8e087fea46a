"""The script or two in which a reader sees lyrics. The choice is remembered in a cookie."""

from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from catalog.models.krithis import SCRIPTS, Lyrics
from catalog.sections import Section

COOKIE, A_YEAR = "grantha_scripts", 365 * 24 * 3600
OWN_NAMES = {"devanagari": "देवनागरी", "tamil": "தமிழ்", "telugu": "తెలుగు", "kannada": "ಕನ್ನಡ", "malayalam": "മലയാളം"}


class Passage(NamedTuple):
    script: str
    sections: list[Section]


def wanted_scripts(request: HttpRequest) -> list[str]:
    asked = [request.GET["script"], request.GET.get("beside")] if "script" in request.GET else []
    names = asked or request.COOKIES.get(COOKIE, "").split("-")
    return [name for name in dict.fromkeys(names) if name in SCRIPTS][:2]


def remember(request: HttpRequest, response: HttpResponse) -> None:
    if "script" in request.GET and (scripts := wanted_scripts(request)):
        secure = settings.SESSION_COOKIE_SECURE
        response.set_cookie(COOKIE, "-".join(scripts), A_YEAR, httponly=True, samesite="Lax", secure=secure)


def side_by_side(lyrics: Lyrics, scripts: list[str]) -> list[list[Passage]]:
    """A row for each section; but if the scripts divide the lyric differently, one row with each whole."""
    if len({tuple(section["type"] for section in lyrics[script]) for script in scripts}) > 1:
        return [[Passage(script, lyrics[script]) for script in scripts]]
    rows = zip(*(lyrics[script] for script in scripts), strict=True)
    return [[Passage(script, [section]) for script, section in zip(scripts, row, strict=True)] for row in rows]
