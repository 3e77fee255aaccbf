"""The catalog of detectors."""

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from detectors.catalog import CATALOG
from webapp.api.fields import PydanticField
from webapp.api.pagination import Pagination
from webapp.experiments.descriptions import Detector, describe

DETECTOR_PAGE = inline_serializer(
    "DetectorPage",
    {
        "count": serializers.IntegerField(),
        "next": serializers.URLField(allow_null=True),
        "previous": serializers.URLField(allow_null=True),
        "results": serializers.ListField(child=PydanticField(Detector)),
    },
)


class DetectorList(APIView):
    @extend_schema(operation_id="detectors_list", responses=DETECTOR_PAGE)
    def get(self, request: Request) -> Response:
        """Every detector, with the schema of its options, its presets, needs, ablation and sweeps."""
        pagination = Pagination()
        page = pagination.paginate_queryset(list(CATALOG.values()), request) or []
        return pagination.get_paginated_response([describe(spec).model_dump(mode="json") for spec in page])
