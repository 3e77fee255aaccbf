"""The page for predictions made elsewhere. Its script sends the file itself to the API."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET

from detectors.errors import FlowjuryError
from webapp.accounts.requests import SignedInRequest
from webapp.experiments.models import Experiment
from webapp.scorings import external
from webapp.scorings.views.common import back_with


@require_GET
def external_predictions(request: SignedInRequest, pk: int) -> HttpResponse:
    experiment = get_object_or_404(Experiment, pk=pk)
    try:
        external.require_split(experiment)
    except FlowjuryError as refusal:
        return back_with(request, refusal, experiment)
    context = {
        "experiment": experiment,
        "may_add": request.user.may_change(experiment.owner_id),
        "most_bytes": external.MOST_BYTES,
        "too_large": external.TOO_LARGE,
    }
    return render(request, "scorings/external.html", context)
