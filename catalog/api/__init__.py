"""The read-only part of the JSON API."""
