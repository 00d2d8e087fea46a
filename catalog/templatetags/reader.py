"""Pieces of the readers' pages."""

from django import template

from catalog.sections import LANGUAGE_TAGS, Section

register = template.Library()


@register.filter
def language_tag(script: str) -> str:
    return LANGUAGE_TAGS.get(script, "und")


@register.filter
def segments(section: Section) -> list[Section]:
    """A ragamalika's section has one for each raga; any other section is its own."""
    return section.get("segments") or [section]
