"""An experiment's page: its runs while they train, and then their comparison."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from webapp.accounts.requests import SignedInRequest
from webapp.experiments.models import Experiment
from webapp.reports.charts import results
from webapp.reports.charts.learning import learning_chart
from webapp.reports.comparison import Comparison, compare
from webapp.reports.polling import has_seen, progress_only, stamp_of
from webapp.reports.tables import page_tables

FEW_COLUMNS = 6
"""A heatmap with more gets the page's whole width."""


def experiment_page(request: SignedInRequest, pk: int) -> HttpResponse:
    if request.htmx:
        runs = list(get_object_or_404(Experiment.objects.with_curves(), pk=pk).runs.all())
        if has_seen(request, stamp_of(runs)):
            progress = {"runs": runs, "learning": learning_chart(runs)}
            return progress_only(request, "reports/experiment_progress.html", progress)

    experiment = get_object_or_404(Experiment.objects.with_results(), pk=pk)
    runs = list(experiment.runs.all())
    comparison = compare(runs)
    context: dict[str, Any] = {
        "experiment": experiment,
        "runs": runs,
        "stamp": stamp_of(runs),
        "learning": learning_chart(runs),
        "is_active": experiment.is_active,
        "may_cancel": request.user.may_change(experiment.owner_id),
        "failed": [run for run in runs if run.job.reason],
        "comparison": comparison,
        "tables": page_tables(comparison),
    }
    # These wait for the end, so that no chart is replaced while someone reads it.
    if comparison.finished_rows and not experiment.is_active:
        context["charts"] = _charts(comparison)
    return render(request, "reports/experiment.html", context)


def _charts(comparison: Comparison) -> dict[str, Any]:
    return {
        "recall": results.recall_chart(comparison),
        "recall_is_wide": len(comparison.rows) >= FEW_COLUMNS or len(comparison.support) > 2 * FEW_COLUMNS,
        "roc": results.roc_chart(comparison),
        "confusions": results.confusion_charts(comparison),
        "confusions_are_wide": len(comparison.support) > FEW_COLUMNS,
    }
