from django.dispatch import Signal

# Once for each action that changed the catalogue, after it is committed. Argument: `action`.
catalog_changed = Signal()

# The next three are sent inside the transaction, so that derived data changes with its source or not at all.
# Argument: `ids`, of krithis or staged rows.
songs_changed = Signal()
# Arguments: `relinked`, the terms that were merged, unmerged or given another counterpart; and `names`, the texts of
# the names and aliases that came, went or changed, or None if any may have.
vocabulary_changed = Signal()
# For whatever alters a record of the API. Arguments: `krithis`; and `terms`, those renamed or merged.
records_changed = Signal()

# These let other apps take part in an action, inside its transaction.
# Arguments: `journal`, `krithi_id`, `into_id`.
krithis_merged = Signal()
# Arguments: `journal`, `term_id`, `into_id`, and the `krithis` that have just moved, or None once all have.
terms_merged = Signal()
# Before entries are deleted; a receiver may raise InUse. Arguments: `journal`, `terms` by id, `freeing_rows`.
terms_leaving = Signal()
# Arguments: `journal`, `action_id`, `subjects`.
changes_undone = Signal()
