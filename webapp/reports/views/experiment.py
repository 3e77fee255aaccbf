"""An experiment's page: its runs while they train, and then their comparison."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from webapp.accounts.requests import SignedInRequest
from webapp.experiments.models import Experiment
from webapp.reports.charts.learning import learning_chart
from webapp.reports.comparing.comparison import compare
from webapp.reports.polling import has_seen, progress_only, stamp_of
from webapp.reports.presenting import summary_context
from webapp.reports.views.parts import explaining_refusals, render_part, state_of


@explaining_refusals
def experiment_page(request: SignedInRequest, pk: int) -> HttpResponse:
    if "seen" in request.GET:
        runs = list(get_object_or_404(Experiment.objects.with_curves(), pk=pk).runs.all())
        if has_seen(request, stamp_of(runs)):
            progress = {"runs": runs, "learning": learning_chart(runs)}
            return progress_only(request, "reports/experiment_progress.html", progress)

    experiment = get_object_or_404(Experiment.objects.with_results(), pk=pk)
    state = state_of(request).of_experiment(pk)
    runs = list(experiment.runs.all())
    comparison = compare(runs)
    if "part" in request.GET:
        return render_part(request, comparison, state, state.query(experiments=[]))
    context = summary_context(comparison, state) | {
        "experiment": experiment,
        "runs": runs,
        "hues": {run.pk: row.look.hue for row in comparison.rows for run in row.members},
        "stamp": stamp_of(runs),
        "learning": learning_chart(runs) if experiment.is_active else None,
        "is_active": experiment.is_active,
        "may_cancel": request.user.may_change(experiment.owner_id),
        "failed": [run for run in runs if run.job.reason],
    }
    return render(request, "reports/experiment.html", context)
