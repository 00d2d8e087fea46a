"""The catalogue's pages. Krithis and history are registered in grantha.admin, which adds what they need of imports."""

from catalog.admin import disagreements, terms

__all__ = ["disagreements", "terms"]
