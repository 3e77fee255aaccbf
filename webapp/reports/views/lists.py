"""The home page, and the lists of experiments and runs."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import mean

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from webapp.accounts.requests import SignedInRequest
from webapp.datasets.models import Dataset
from webapp.experiments.filters import RunFilter
from webapp.experiments.models import Experiment, Run, Variant
from webapp.jobs.models import State

PAGE_SIZE = 50
RECENT = 6


@dataclass(frozen=True)
class Entry:
    """An experiment, with its best detector so far."""

    experiment: Experiment
    leader: Variant | None
    macro_f1: float | None


def home(request: SignedInRequest) -> HttpResponse:
    context = _listing(Experiment.objects.for_showing()[:RECENT])
    context["datasets"] = Dataset.objects.select_related("job")[:RECENT]
    return render(request, "reports/home.html", context)


def experiment_list(request: SignedInRequest) -> HttpResponse:
    page = Paginator(Experiment.objects.for_showing(), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "reports/experiments.html", _listing(page) | {"page_obj": page})


def run_list(request: SignedInRequest) -> HttpResponse:
    runs = Run.objects.for_showing().defer("summary_data", "job__live").sorted_by("-id")
    page = Paginator(RunFilter(request.GET, runs).qs, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"page_obj": page, "states": State.values, "ordering": request.GET.get("ordering")}
    return render(request, "reports/runs.html", context)


def _listing(experiments: Iterable[Experiment]) -> dict[str, object]:
    entries = [_entry(experiment) for experiment in experiments]
    return {"entries": entries, "any_active": any(entry.experiment.is_active for entry in entries)}


def _entry(experiment: Experiment) -> Entry:
    scores = defaultdict(list)
    for run in experiment.runs.all():
        if run.macro_f1 is not None and not run.variant.is_control:
            scores[run.variant].append(run.macro_f1)
    leader = max(scores, key=lambda variant: mean(scores[variant]), default=None)
    return Entry(experiment, leader, mean(scores[leader]) if leader else None)
