"""What these pages share: waiting for a job, and turning back with a refusal."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRefresh

from webapp.accounts.requests import SignedInRequest
from webapp.experiments.models import Experiment, Run
from webapp.jobs.models import Job
from webapp.scorings.models import Scoring


def progress_of(request: SignedInRequest, job: Job) -> HttpResponse:
    """The answer to a page's poll of its own address. Once the job has ended, the page loads again."""
    if job.is_active:
        return render(request, "scorings/parts/progress.html", {"job": job})
    return HttpResponseClientRefresh()


def back_with(request: SignedInRequest, refusal: object, page: Experiment | Run | Scoring) -> HttpResponse:
    messages.error(request, str(refusal))
    return redirect(page)
