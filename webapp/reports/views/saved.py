"""Naming a comparison, and the list of those that were named."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from detectors.errors import UnsuitableError
from webapp.accounts.requests import SignedInRequest
from webapp.reports.api.saved import SavedComparisonSerializer
from webapp.reports.models import SavedComparison
from webapp.reports.presenting import PAGE_SIZE
from webapp.reports.views.parts import explaining_refusals


def saved_list(request: SignedInRequest) -> HttpResponse:
    page = Paginator(SavedComparison.objects.select_related("owner"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    return render(request, "reports/saved.html", {"page_obj": page})


@require_POST
@explaining_refusals
def save(request: SignedInRequest) -> HttpResponse:
    serializer = SavedComparisonSerializer(data=request.POST)
    if not serializer.is_valid():
        field, problems = next(iter(serializer.errors.items()))
        raise UnsuitableError(f"The comparison was not saved. Its {field}: {problems[0]}")
    saved = serializer.save(owner=request.user)
    messages.success(request, "Saved. The whole team finds it under Comparisons.")
    return redirect(saved)


@require_POST
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    saved = get_object_or_404(SavedComparison, pk=pk)
    request.user.require_right_to_change(saved.owner, "comparison")
    saved.delete()
    messages.success(request, f"Deleted {saved}. Its runs are kept.")
    return redirect("reports:saved")
