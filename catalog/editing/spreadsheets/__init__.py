"""The vocabulary as spreadsheets: out of the catalogue, and back in with a preview."""
