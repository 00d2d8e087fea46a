from django.apps import AppConfig


class ImportsConfig(AppConfig):
    name = "imports"

    def ready(self) -> None:
        from catalog import signals
        from imports.review import approving, following, rechecking, witnesses
        from imports.stages import upgrading
        from imports.stages.fetch import crashed
        from imports.work import counters, crashes

        signals.songs_changed.connect(rechecking.follow_songs)
        signals.vocabulary_changed.connect(rechecking.follow_vocabulary)
        signals.krithis_merged.connect(following.follow_krithi_merge)
        signals.terms_merged.connect(following.follow_term_merge)
        signals.terms_leaving.connect(following.release_terms)
        signals.changes_undone.connect(following.follow_undo)
        signals.changes_undone.connect(upgrading.follow_undo)
        signals.songs_changed.connect(witnesses.compare_again)
        signals.vocabulary_changed.connect(following.follow_vocabulary)
        counters.stage_finished.connect(approving.approve_automatically)
        crashes.tasks_given_up.connect(crashed.mark_unreachable)
