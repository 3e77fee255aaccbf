"""Asking why a flow got its verdict, and the page that answers."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from detectors.errors import FlowjuryError
from webapp.accounts.requests import SignedInRequest
from webapp.experiments.models import Run
from webapp.scorings import explaining
from webapp.scorings.charts import attribution_chart, drivers_of, trace_charts
from webapp.scorings.forms import RowForm
from webapp.scorings.models import Explanation, Scoring
from webapp.scorings.orders import ExplanationOrder
from webapp.scorings.views.common import back_with, progress_of


@require_POST
def explain_test_flow(request: SignedInRequest, pk: int) -> HttpResponse:
    return _explain(request, get_object_or_404(Run, pk=pk), run=pk)


@require_POST
def explain_scored_flow(request: SignedInRequest, pk: int) -> HttpResponse:
    return _explain(request, get_object_or_404(Scoring, pk=pk), scoring=pk)


@require_GET
def explanation_page(request: SignedInRequest, pk: int) -> HttpResponse:
    explanation = get_object_or_404(Explanation, pk=pk)
    if request.htmx:
        return progress_of(request, explanation.job)
    context: dict[str, Any] = {"explanation": explanation}
    if evidence := explanation.evidence:
        context |= {
            "evidence": evidence,
            "chart": attribution_chart(evidence),
            "drivers": drivers_of(evidence),
            "probabilities": sorted(evidence.probabilities.items(), key=lambda item: -item[1]),
            "flows": [*evidence.earlier_flows, evidence.flow],
            "manifest": explanation.dataset.manifest,
        }
    if explanation.trace:
        context["trace_charts"] = trace_charts(explanation.trace)
    return render(request, "scorings/explanation.html", context)


def _explain(request: SignedInRequest, page: Run | Scoring, **subject: int) -> HttpResponse:
    form = RowForm(request.POST)
    if not form.is_valid():
        return back_with(request, "A row is a whole number, counted from 0.", page)
    try:
        return redirect(explaining.submit(ExplanationOrder(**subject, **form.cleaned_data), request.user))
    except FlowjuryError as refusal:
        return back_with(request, refusal, page)
