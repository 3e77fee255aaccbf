"""The home page, and the lists of experiments and runs."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import mean
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from webapp.accounts.requests import SignedInRequest
from webapp.datasets.models import Dataset
from webapp.experiments.filters import ExperimentFilter, RunFilter, TeamFilter
from webapp.experiments.models import Experiment, Run, Variant
from webapp.team.menus import menus_of

PAGE_SIZE = 50
RECENT = 6


@dataclass(frozen=True)
class Entry:
    """An experiment, with its best detector so far."""

    experiment: Experiment
    leader: Variant | None
    macro_f1: float | None


def home(request: SignedInRequest) -> HttpResponse:
    context = _listing(Experiment.objects.for_showing().filter(archived=False)[:RECENT])
    context["datasets"] = Dataset.objects.select_related("job")[:RECENT]
    return render(request, "reports/home.html", context)


def experiment_list(request: SignedInRequest) -> HttpResponse:
    context = _page(request, ExperimentFilter(request.GET, Experiment.objects.for_showing()))
    return render(request, "reports/experiments.html", context | _listing(context["page_obj"]))


def run_list(request: SignedInRequest) -> HttpResponse:
    runs = Run.objects.for_showing().defer("summary_data", "job__live").sorted_by("-id")
    context = _page(request, RunFilter(request.GET, runs)) | {"ordering": request.GET.get("ordering")}
    return render(request, "reports/runs.html", context)


def _page(request: SignedInRequest, filters: TeamFilter) -> dict[str, Any]:
    # A filter that is not understood finds nothing, so that the list never passes for a filtered one.
    found = filters.qs if filters.is_valid() else filters.queryset.none()
    return {
        "page_obj": Paginator(found, PAGE_SIZE).get_page(request.GET.get("page")),
        "menus": menus_of(filters),
        "any_exist": Experiment.objects.exists(),
    }


def _listing(experiments: Iterable[Experiment]) -> dict[str, object]:
    entries = [_entry(experiment) for experiment in experiments]
    return {"entries": entries, "any_active": any(entry.experiment.is_active for entry in entries)}


def _entry(experiment: Experiment) -> Entry:
    """A sweep's best is chosen on the validation flows, or its test score would flatter it."""
    is_sweep = experiment.is_sweep
    tested, ranked = defaultdict(list), defaultdict(list)
    for run in experiment.runs.all():
        score = run.validation_macro_f1 if is_sweep else run.macro_f1
        if run.macro_f1 is not None and score is not None and not run.variant.is_control:
            tested[run.variant].append(run.macro_f1)
            ranked[run.variant].append(score)
    leader = max(ranked, key=lambda variant: mean(ranked[variant]), default=None)
    return Entry(experiment, leader, mean(tested[leader]) if leader else None)
