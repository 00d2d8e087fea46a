"""Fits the manifest reader into django-import-export's upload: its format, its storage and its resource."""

import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.conf import settings
from import_export.formats.base_formats import Format
from import_export.resources import Resource
from import_export.tmp_storages import BaseStorage

from catalog.errors import Refusal
from imports.manifest.preview import Preview, preview
from imports.manifest.reading import Manifest, read_manifest
from imports.models import Batch
from imports.stages.intake import admit

KEPT_SECONDS = 86_400


class ManifestFormat(Format):
    """CSV, TSV and xlsx alike: the content tells them apart."""

    def __init__(self, encoding: str | None = None) -> None:
        """The reader finds the encoding itself."""

    def get_title(self) -> str:
        return "manifest"

    def can_import(self) -> bool:
        return True

    def create_dataset(self, in_stream: bytes) -> Manifest:
        return read_manifest(in_stream)


class UploadStorage(BaseStorage):
    """Holds an upload in the private data folder for a day, so that confirming it twice leads to the same batch."""

    name: str

    def save(self, data: bytes) -> None:
        self.remove()
        self.name = uuid4().hex
        (self._folder() / self.name).write_bytes(data)

    def read(self) -> bytes:
        try:
            return (self._folder() / self.name).read_bytes()
        except FileNotFoundError as error:
            raise Refusal("The upload has expired. Please choose the file again.") from error

    def remove(self) -> None:
        for upload in self._folder().iterdir():
            with suppress(FileNotFoundError):
                if upload.stat().st_mtime < time.time() - KEPT_SECONDS:
                    upload.unlink()

    def _folder(self) -> Path:
        folder = settings.GRANTHA_HOME / "uploads"
        folder.mkdir(mode=0o700, exist_ok=True)
        return folder


@dataclass(frozen=True)
class Result:
    """Refused lines are no obstacle to the rest, so it never has errors."""

    preview: Preview | None = None
    batch: Batch | None = None

    def has_errors(self) -> bool:
        return False

    def has_validation_errors(self) -> bool:
        return False


class ManifestResource(Resource):
    """Works on the whole file, where the stock resource would make three queries a row."""

    @classmethod
    def get_display_name(cls) -> str:
        return "Manifest"

    def import_data(
        self, dataset: Manifest, dry_run: bool = False, *, file_name: str, user: Any, options: dict[str, Any], **_: Any
    ) -> Result:
        if dry_run:
            return Result(preview=preview(dataset, composer=options["composer"], limit=options["limit"]))
        return Result(batch=admit(dataset, name=file_name, user=user, **options))
