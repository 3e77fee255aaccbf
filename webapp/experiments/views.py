"""Pages that set work going or stop it, and the catalog of detectors."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from detectors.catalog import CATALOG
from detectors.errors import FlowjuryError
from webapp.accounts.requests import SignedInRequest
from webapp.datasets.models import Dataset
from webapp.experiments.descriptions import describe
from webapp.experiments.forms import ExperimentForm
from webapp.experiments.models import Experiment, Run
from webapp.experiments.options_form import OptionsForm
from webapp.experiments.submission import draft, preview, submit
from webapp.jobs.actions import cancel


def new_experiment(request: SignedInRequest) -> HttpResponse:
    datasets = [dataset for dataset in Dataset.objects.ready() if dataset.manifest.classes]
    if not datasets and "dataset" not in request.GET:
        return render(request, "experiments/new_without_data.html")
    dataset = _chosen_dataset(request) if "dataset" in request.GET else datasets[0]
    form = ExperimentForm(dataset, request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {"form": form, "dataset": dataset, "datasets": datasets}
    if form.is_bound:
        try:
            return redirect(submit(form.order(), request.user))
        except FlowjuryError as refusal:
            context["refusal"] = refusal
    return render(request, "experiments/new.html", context)


@require_POST
def preview_experiment(request: SignedInRequest) -> HttpResponse:
    """The split as the form now stands, and the runs that it would queue or why it would not."""
    form = ExperimentForm(_chosen_dataset(request), request.POST)
    context: dict[str, Any] = {}
    try:
        context["plan"] = preview(form.protocol_order())
        if request.POST.get("detectors"):
            context["draft"] = draft(form.order())
    except FlowjuryError as refusal:
        context["refusal"] = refusal
    return render(request, "experiments/preview.html", context)


def detector_options(request: SignedInRequest, name: str) -> HttpResponse:
    if name not in CATALOG:
        raise Http404
    return render(request, "experiments/options.html", {"options": OptionsForm(CATALOG[name])})


def detectors(request: SignedInRequest) -> HttpResponse:
    return render(request, "experiments/detectors.html", {"detectors": list(map(describe, CATALOG.values()))})


@require_POST
def cancel_experiment(request: SignedInRequest, pk: int) -> HttpResponse:
    experiment = get_object_or_404(Experiment, pk=pk)
    if not request.user.may_change(experiment.owner_id):
        raise PermissionDenied
    experiment.cancel()
    return _left_to_the_poll(request, experiment)


@require_POST
def cancel_run(request: SignedInRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    if not request.user.may_change(run.job.owner_id):
        raise PermissionDenied
    cancel(run.job)
    return _left_to_the_poll(request, run)


def _left_to_the_poll(request: SignedInRequest, subject: Experiment | Run) -> HttpResponse:
    return HttpResponse(status=204) if request.htmx else redirect(subject)


def _chosen_dataset(request: SignedInRequest) -> Dataset:
    try:
        return get_object_or_404(Dataset.objects.ready(), pk=int(request.GET.get("dataset", "")))
    except ValueError:
        raise Http404 from None
