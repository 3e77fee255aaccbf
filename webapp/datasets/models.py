"""A dataset: its source files, and the table that its latest good import made of them."""

from functools import cached_property
from pathlib import Path
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from detectors.flows.manifest import Manifest
from webapp.accounts.models import User
from webapp.jobs import models as jobs


class State(models.TextChoices):
    IMPORTING = "importing"
    NEEDS_MAPPING = "needs_mapping", "Needs roles"
    READY = "ready"
    FAILED = "failed"


class DatasetQuerySet(models.QuerySet["Dataset"]):
    def ready(self) -> Self:
        return self.filter(table_job__isnull=False).exclude(job__state__in=jobs.ACTIVE)


class Dataset(models.Model):
    name = models.CharField(max_length=200)
    owner = models.ForeignKey(User, on_delete=models.PROTECT, related_name="datasets")
    created_at = models.DateTimeField(default=timezone.now)

    sources = models.JSONField(default=list, help_text="Each file's name, size and place.")
    choices = models.JSONField(default=dict, help_text="The roles that the latest import was given.")
    job = models.OneToOneField(jobs.Job, on_delete=models.PROTECT, related_name="dataset")
    question = models.TextField(blank=True, help_text="What the latest import could not settle by itself.")
    proposal = models.JSONField(null=True, help_text="The columns, their first values and their roles.")

    table_job = models.OneToOneField(jobs.Job, on_delete=models.PROTECT, null=True, related_name="+")
    manifest_data = models.JSONField(null=True)

    objects = DatasetQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("datasets:detail", args=[self.pk])

    @property
    def state(self) -> State:
        if self.job.is_active:
            return State.IMPORTING
        if self.table_job_id:
            return State.READY
        return State.NEEDS_MAPPING if self.proposal else State.FAILED

    @property
    def error(self) -> str:
        """Why the latest import gave no table. After a failed correction, the dataset is ready all the same."""
        if self.job.state == jobs.State.CANCELLED:
            return "The import was cancelled."
        return self.job.reason or self.question

    @cached_property
    def manifest(self) -> Manifest:
        """Only a dataset that has been ready has one."""
        return Manifest.model_validate(self.manifest_data)

    @property
    def is_synthetic(self) -> bool:
        return self.manifest_data is not None and self.manifest.synthetic != "no"

    @property
    def folder(self) -> Path:
        """Where the table is, for `FlowTable.open`."""
        assert self.table_job is not None
        return self.table_job.result_folder
