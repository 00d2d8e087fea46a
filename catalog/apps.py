from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate


class CatalogConfig(AppConfig):
    name = "catalog"
    verbose_name = "Catalogue"

    def ready(self) -> None:
        from catalog import lexicon, search, signals
        from catalog.publishing import feed
        from catalog.search.trigrams import create_indexes
        from catalog.storage import connections

        signals.vocabulary_changed.connect(lexicon.expire)
        signals.songs_changed.connect(search.index_krithis)
        signals.records_changed.connect(feed.note_changes)
        post_migrate.connect(create_indexes, sender=self)
        connection_created.connect(connections.configure)
