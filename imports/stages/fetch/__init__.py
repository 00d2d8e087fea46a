"""The scrape stage. `lane` runs it, and `imports.fetching` makes its requests."""
