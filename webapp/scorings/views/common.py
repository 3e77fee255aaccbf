"""What these pages share: waiting for a job, and turning back with a refusal."""

from django.contrib import messages
from django.db.models import Model
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRefresh

from webapp.accounts.requests import SignedInRequest
from webapp.jobs.models import Job


def progress_of(request: SignedInRequest, job: Job) -> HttpResponse:
    """The answer to a page's poll of its own address. Once the job has ended, the page loads again."""
    if job.is_active:
        return render(request, "scorings/parts/progress.html", {"job": job})
    return HttpResponseClientRefresh()


def back_with(request: SignedInRequest, refusal: object, page: Model) -> HttpResponse:
    messages.error(request, str(refusal))
    return redirect(page)
