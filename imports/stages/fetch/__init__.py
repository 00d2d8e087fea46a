"""The stage that fetches pages. `lane` runs it, and `imports.fetching` makes its requests."""
