"""A scoring is a run's model applied to a dataset. An explanation is why it gave one flow its verdict."""

from functools import cached_property
from typing import Any, Self

import polars as pl
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse

from detectors.evaluation.trace import TRACEABLE_DETECTORS, Trace
from detectors.scoring.evidence import Evidence
from detectors.scoring.scorer import ScoringSummary
from webapp.datasets.models import Dataset
from webapp.experiments.models import Origin, Run
from webapp.jobs.models import Job, State

SUMMARY_FILE = "summary.json"
FLOWS_FILE = "flows.parquet"
ALERTS_FILE = "alerts.parquet"
EVIDENCE_FILE = "evidence.json"
TRACE_FILE = "trace.json"


class Work(models.Model):
    """Its owner, state, log and files are its job's, and the two are deleted together."""

    job = models.OneToOneField(Job, models.CASCADE, related_name="%(class)s")

    class Meta:
        abstract = True
        ordering = ["-pk"]

    @property
    def is_finished(self) -> bool:
        return self.job.state == State.FINISHED

    def _read(self, name: str) -> bytes:
        return (self.job.result_folder / name).read_bytes()


class ScoringQuerySet(models.QuerySet["Scoring"]):
    def for_showing(self) -> Self:
        related = self.select_related("job__owner", "dataset", "run__variant", "run__experiment__dataset")
        return related.defer("run__summary_data")


class Scoring(Work):
    run = models.ForeignKey(Run, models.PROTECT, related_name="scorings")
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="scorings")
    false_positive_rate = models.FloatField(help_text="On validation flows. It sets the threshold.")
    alert_count = models.PositiveBigIntegerField(null=True)

    objects = ScoringQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.run.variant.name} on {self.dataset.name}"

    def get_absolute_url(self) -> str:
        return reverse("scorings:detail", args=[self.pk])

    @cached_property
    def summary(self) -> ScoringSummary | None:
        return ScoringSummary.model_validate_json(self._read(SUMMARY_FILE)) if self.is_finished else None

    @cached_property
    def evaluation(self) -> Run | None:
        """Where the flows have labels. No threshold plays a part, so a user's repeats share it."""
        evaluations = self.run.children.filter(
            variant__origin=Origin.SCORED, experiment__dataset=self.dataset
        )
        return evaluations.filter(job__owner=self.job.owner_id).first()

    def flows(self) -> pl.LazyFrame:
        return pl.scan_parquet(self.job.result_folder / FLOWS_FILE, glob=False)

    def alerts(self, host: str = "") -> pl.LazyFrame:
        """The highest score first."""
        alerts = pl.scan_parquet(self.job.result_folder / ALERTS_FILE, glob=False)
        return alerts.filter(pl.col("source") == host) if host else alerts


class Explanation(Work):
    run = models.ForeignKey(Run, models.CASCADE, related_name="explanations", help_text="It has the model.")
    scoring = models.ForeignKey(
        Scoring,
        models.CASCADE,
        null=True,
        related_name="explanations",
        help_text="Null for a test flow of the run itself.",
    )
    row = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return f"The verdict on row {self.row}"

    def get_absolute_url(self) -> str:
        return reverse("scorings:explanation", args=[self.pk])

    @property
    def dataset(self) -> Dataset:
        if self.scoring:
            return self.scoring.dataset
        return self.run.experiment.test_dataset or self.run.experiment.dataset

    @cached_property
    def evidence(self) -> Evidence | None:
        return Evidence.model_validate_json(self._read(EVIDENCE_FILE)) if self.is_finished else None

    @property
    def is_traced(self) -> bool:
        """Whether the verdict is also followed to time steps and modules."""
        return self.scoring_id is None and self.run.variant.detector in TRACEABLE_DETECTORS

    @cached_property
    def trace(self) -> Trace | None:
        is_there = self.is_finished and self.is_traced
        return Trace.model_validate_json(self._read(TRACE_FILE)) if is_there else None


@receiver(post_delete, sender=Explanation)
def delete_job_of_explanation(instance: Explanation, **kwargs: Any) -> None:
    Job.objects.filter(pk=instance.job_id).delete()
