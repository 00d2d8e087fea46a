"""Curators' edits to the catalogue and the vocabulary, each one action in the history."""

from catalog.editing.krithis import edit_krithi, set_state
from catalog.editing.terms import delete_terms, save_term

__all__ = ["delete_terms", "edit_krithi", "save_term", "set_state"]
