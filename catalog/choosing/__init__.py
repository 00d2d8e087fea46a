"""A song as values, the rule that chooses between them, and the writes that follow. Edits and merges rest on these."""
