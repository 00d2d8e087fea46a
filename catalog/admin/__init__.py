"""The catalogue's pages. Krithis and history are registered in grantha.admin, which adds what they need of imports."""

from catalog.admin import disagreements, sets, terms, tokens

__all__ = ["disagreements", "sets", "terms", "tokens"]
