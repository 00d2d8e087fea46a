"""The way in for a file, from the admin, the command and the API."""

from typing import Any

from imports.manifest.columns import Choice
from imports.manifest.loading import Manifest, read_lines
from imports.manifest.preview import resembled_list
from imports.manifest.summary import describe_resemblance
from imports.manifest.tables import Table
from imports.manifest.versions import name_of_list, remembered_columns
from imports.models import Batch, SongList
from imports.stages.intake import admit


def read_upload(table: Table, *, name: str, list_name: str = "", choice: Choice | None = None) -> Manifest:
    """Without a `choice`, the columns are as the header says, or as they were last chosen for the list."""
    remembered = remembered_columns(name_of_list(name, list_name))
    return read_lines(table, choice=choice, remembered=remembered, as_one_list=bool(list_name))


def remarks_on(manifest: Manifest, *, name: str, list_name: str = "") -> list[str]:
    """What to tell someone who sees no preview: what was read, and whether a new list resembles an old one."""
    is_named = list_name or any(manifest.list_names) or SongList.objects.filter(name=name_of_list(name))
    other = None if is_named else resembled_list(manifest)
    return [*manifest.notes, *([describe_resemblance(other)] if other else [])]


def take_in(manifest: Manifest, *, name: str, list_name: str = "", **options: Any) -> list[Batch]:
    """One batch, but for an export of several lists' rows. The options are those of `admit`."""
    by_list = {list_name: manifest} if list_name else manifest.by_list(name_of_list(name))
    return [admit(part, name=name, list_name=its_list, **options) for its_list, part in by_list.items()]
