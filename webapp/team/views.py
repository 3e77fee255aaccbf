"""The pages and buttons with which a team tags, reviews, discusses, archives and deletes experiments."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from detectors.errors import FlowjuryError
from webapp.accounts.requests import SignedInRequest
from webapp.experiments.models import Experiment, Origin, Run
from webapp.team import actions
from webapp.team.changes import ExperimentChanges
from webapp.team.forms import CommentForm, DetailsForm
from webapp.team.models import Comment, Mark


@require_http_methods(["GET", "POST"])
def edit(request: SignedInRequest, pk: int) -> HttpResponse:
    experiment = get_object_or_404(Experiment, pk=pk)
    actions.require_right_to_change(experiment, request.user)
    initial = {"name": experiment.name, "tags": ", ".join(map(str, experiment.tags.all()))}
    form = DetailsForm(request.POST or None, initial=initial)
    if form.is_valid():
        actions.change(experiment, form.cleaned_data["changes"], request.user)
        return redirect(experiment)
    return render(request, "team/edit.html", {"experiment": experiment, "form": form})


@require_POST
def archive(request: SignedInRequest, pk: int, archived: bool) -> HttpResponse:
    experiment = get_object_or_404(Experiment, pk=pk)
    actions.change(experiment, ExperimentChanges(archived=archived), request.user)
    return redirect(experiment)


@require_http_methods(["GET", "POST"])
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    experiment = get_object_or_404(Experiment.objects.for_showing(), pk=pk)
    actions.require_right_to_change(experiment, request.user)
    has_scorings = any(run.variant.origin == Origin.SCORED for run in experiment.runs.all())
    context: dict[str, object] = {"experiment": experiment, "has_scorings": has_scorings}
    if request.method == "POST":
        try:
            actions.delete(experiment, request.user)
        except FlowjuryError as refusal:
            context["refusal"] = refusal
        else:
            messages.success(request, f"{experiment.name} is deleted.")
            return redirect("reports:experiments")
    return render(request, "team/delete.html", context)


@require_http_methods(["GET", "POST"])
def delete_upload(request: SignedInRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk, variant__origin=Origin.EXTERNAL)
    actions.require_right_to_change(run.experiment, request.user)
    if request.method == "GET":
        return render(request, "team/delete_upload.html", {"run": run})
    actions.delete_upload(run, request.user)
    return redirect(run.experiment)


@require_POST
def review(request: SignedInRequest, pk: int) -> HttpResponse:
    experiment = get_object_or_404(Experiment, pk=pk)
    mark = request.POST.get("mark")
    if mark == "":
        actions.withdraw_review(experiment, request.user)
    elif mark in Mark.values:
        actions.review(experiment, str(mark), request.user)
    else:
        raise BadRequest
    return _to_discussion(experiment)


@require_POST
def comment_on_experiment(request: SignedInRequest, pk: int) -> HttpResponse:
    return _comment(request, get_object_or_404(Experiment, pk=pk), None)


@require_POST
def comment_on_run(request: SignedInRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=pk)
    return _comment(request, run.experiment, run)


@require_POST
def delete_comment(request: SignedInRequest, pk: int) -> HttpResponse:
    comment = get_object_or_404(Comment, pk=pk)
    actions.delete_comment(comment, request.user)
    return _to_discussion(comment.run or comment.experiment)


def _comment(request: SignedInRequest, experiment: Experiment, run: Run | None) -> HttpResponse:
    form = CommentForm(request.POST)
    if not form.is_valid():
        return render(request, "team/refused_comment.html", {"form": form, "subject": run or experiment})
    actions.comment(experiment, request.user, form.cleaned_data["text"], run)
    return _to_discussion(run or experiment)


def _to_discussion(subject: Experiment | Run) -> HttpResponse:
    return redirect(f"{subject.get_absolute_url()}#discussion")
