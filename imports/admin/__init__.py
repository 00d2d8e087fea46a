"""The curator's workbench."""

from django.contrib import admin

from catalog.models import Job
from imports import models
from imports.admin.batches import BatchAdmin
from imports.admin.duplicates import DuplicatesAdmin
from imports.admin.jobs import JobAdmin
from imports.admin.lists import SongListAdmin
from imports.admin.names import NamesAdmin
from imports.admin.resolutions import ResolutionAdmin
from imports.admin.rows import RowAdmin
from imports.admin.sources import SourceAdmin
from imports.admin.tasks import TaskAdmin

admin.site.register(models.Batch, BatchAdmin)
admin.site.register(models.Candidate, DuplicatesAdmin)
admin.site.register(models.ImportedKrithi, RowAdmin)
admin.site.register(Job, JobAdmin)
admin.site.register(models.Mention, NamesAdmin)
admin.site.register(models.Resolution, ResolutionAdmin)
admin.site.register(models.SongList, SongListAdmin)
admin.site.register(models.Source, SourceAdmin)
admin.site.register(models.Task, TaskAdmin)
