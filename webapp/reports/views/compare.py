"""The comparison of picked runs, and a dataset's leaderboards."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from webapp.accounts.requests import SignedInRequest
from webapp.datasets.models import Dataset
from webapp.reports.comparing.leaderboard import leaderboards
from webapp.reports.models import SavedComparison
from webapp.reports.picking import compare_picked
from webapp.reports.presenting import summary_context
from webapp.reports.state import ViewState
from webapp.reports.views.parts import explaining_refusals, render_part, state_of


@explaining_refusals
def compare_page(request: SignedInRequest) -> HttpResponse:
    state = state_of(request)
    result = compare_picked(state)
    if "part" in request.GET:
        return render_part(request, result, state, state.query())
    with_this_state = SavedComparison.objects.filter(query=state.query())
    saved = with_this_state.filter(pk=state.saved).first() if state.saved else None
    return render(request, "reports/compare.html", summary_context(result, state) | {"saved": saved})


def leaderboard_page(request: SignedInRequest, pk: int) -> HttpResponse:
    dataset = get_object_or_404(Dataset, pk=pk)
    boards = [
        summary_context(one, ViewState(dataset=pk, setting=one.setting.key)) for one in leaderboards(pk)
    ]
    return render(request, "reports/leaderboard.html", {"dataset": dataset, "boards": boards})
