"""Datasets as the API takes and gives them."""

from typing import Any

from rest_framework import serializers

from detectors.flows.manifest import Finding, SourceFile
from detectors.flows.planted_options import PlantingOptions
from detectors.flows.roles import Preview, Proposal, RoleChoices
from webapp.api.fields import PydanticField
from webapp.datasets.models import LONGEST_NAME, Dataset, State


class NewDatasetSerializer(serializers.Serializer):
    name = serializers.CharField(
        max_length=LONGEST_NAME, allow_blank=True, default="", help_text="By default, that of the first file."
    )
    roles = PydanticField(RoleChoices, required=False, help_text="Only where they are not recognised.")


class UploadSerializer(NewDatasetSerializer):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), allow_empty=False)


class RegistrationSerializer(NewDatasetSerializer):
    path = serializers.CharField(max_length=4096, help_text="Of a file or a folder on the server.")


def of_table(name: str) -> dict[str, Any]:
    """Arguments for a field that comes from the manifest, and is null until there is one."""
    return {"source": f"manifest_data.{name}", "read_only": True, "allow_null": True}


class DatasetSerializer(serializers.ModelSerializer):
    owner = serializers.CharField(source="owner.username", read_only=True)
    state = serializers.ChoiceField(State.choices, read_only=True)
    error = serializers.CharField(
        read_only=True, help_text="Why the latest import gave no table. If ready, it kept its earlier one."
    )
    progress = serializers.FloatField(source="job.progress", read_only=True)
    message = serializers.CharField(source="job.message", read_only=True)

    format = serializers.CharField(**of_table("format"))
    hash = serializers.CharField(**of_table("hash"))
    rows = serializers.IntegerField(**of_table("rows"))
    classes = serializers.DictField(child=serializers.IntegerField(), **of_table("classes"))
    has_time = serializers.BooleanField(**of_table("has_time"))
    has_hosts = serializers.BooleanField(**of_table("has_hosts"))
    start = serializers.CharField(**of_table("start"), help_text="ISO 8601, by the capture's own clock.")
    end = serializers.CharField(**of_table("end"))
    synthetic = serializers.ChoiceField(["no", "partly", "yes"], read_only=True)

    class Meta:
        model = Dataset
        read_only_fields = ["created_at", "parent"]
        fields = [
            *["id", "name", "owner", "created_at", "state", "error", "progress", "message"],
            *["format", "hash", "rows", "classes", "has_time", "has_hosts", "start", "end", "synthetic"],
        ]


class DatasetDetailSerializer(DatasetSerializer):
    frozen = serializers.BooleanField(source="is_frozen", read_only=True, help_text="Whether it is in use.")
    planting = PydanticField(PlantingOptions, read_only=True, allow_null=True)
    proposal = PydanticField(Proposal, read_only=True, allow_null=True)

    families = serializers.DictField(child=serializers.CharField(), **of_table("families"))
    features = serializers.SerializerMethodField()
    findings = serializers.ListField(child=PydanticField(Finding), **of_table("findings"))
    files = serializers.ListField(child=PydanticField(SourceFile), **of_table("files"))
    skipped_files = serializers.ListField(child=serializers.CharField(), **of_table("skipped_files"))
    roles = PydanticField(RoleChoices, **of_table("roles"))
    preview = PydanticField(Preview, **of_table("preview"))

    class Meta(DatasetSerializer.Meta):
        fields = [
            *DatasetSerializer.Meta.fields,
            *["frozen", "parent", "planting", "proposal", "families", "features", "findings"],
            *["files", "skipped_files", "roles", "preview"],
        ]

    def get_features(self, dataset: Dataset) -> list[str] | None:
        return dataset.manifest.features if dataset.has_table else None
