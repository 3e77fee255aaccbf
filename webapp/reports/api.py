"""An experiment's comparison, as JSON or as a table to download."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from webapp.experiments.api.common import FileNegotiation
from webapp.experiments.models import Experiment
from webapp.reports.comparison import Comparison, compare
from webapp.reports.exports import as_csv, as_latex, as_markdown
from webapp.reports.tables import export_table

WRITERS = {"csv": as_csv, "tex": as_latex, "md": as_markdown}
MEDIA_TYPES = {"csv": "text/csv", "tex": "application/x-tex", "md": "text/markdown"}


class ComparisonView(APIView):
    content_negotiation_class = FileNegotiation

    @extend_schema(
        parameters=[OpenApiParameter("format", enum=["json", *WRITERS], default="json")],
        responses={200: Comparison} | {(200, media): OpenApiTypes.STR for media in MEDIA_TYPES.values()},
    )
    def get(self, request: Request, pk: int) -> HttpResponse:
        """A row for each variant, with the mean and standard deviation over its finished seeds."""
        experiment = get_object_or_404(Experiment.objects.with_results(), pk=pk)
        comparison = compare(list(experiment.runs.all()))
        wanted = request.query_params.get("format", "json")
        if wanted == "json":
            return Response(comparison.model_dump(mode="json"))
        if wanted not in WRITERS:
            raise ValidationError({"format": [f"Choose one of json, {', '.join(WRITERS)}."]})
        return HttpResponse(
            WRITERS[wanted](export_table(comparison, in_full=wanted == "csv")),
            content_type=f"{MEDIA_TYPES[wanted]}; charset=utf-8",
            headers={"Content-Disposition": f'attachment; filename="experiment-{pk}.{wanted}"'},
        )
