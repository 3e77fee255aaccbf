"""Scorings and explanations as the API shows them, and external predictions as it takes them."""

from rest_framework import serializers

from detectors.evaluation.scores import Metrics
from detectors.evaluation.trace import Trace
from detectors.scoring.evidence import Evidence
from detectors.scoring.scorer import ScoringSummary
from webapp.api.fields import PydanticField
from webapp.experiments.models import NAME_LENGTH
from webapp.jobs.serializers import WorkSerializer
from webapp.scorings.models import Explanation, Scoring


class ScoringSerializer(WorkSerializer):
    class Meta:
        model = Scoring
        fields = [*WorkSerializer.Meta.fields, "run", "dataset", "false_positive_rate", "alert_count"]


class ScoringDetailSerializer(ScoringSerializer):
    summary = PydanticField(ScoringSummary, allow_null=True)
    evaluation = serializers.IntegerField(
        source="evaluation.pk", allow_null=True, help_text="For labelled flows, the run that can be compared."
    )
    metrics = PydanticField(Metrics, source="evaluation.summary.metrics", allow_null=True)

    class Meta(ScoringSerializer.Meta):
        fields = [*ScoringSerializer.Meta.fields, "summary", "evaluation", "metrics"]


class ExplanationSerializer(WorkSerializer):
    evidence = PydanticField(Evidence, allow_null=True)
    trace = PydanticField(Trace, allow_null=True, help_text="For a test flow of `cw-rnn`.")

    class Meta:
        model = Explanation
        fields = [*WorkSerializer.Meta.fields, "run", "scoring", "row", "evidence", "trace"]


class ExternalPredictionsSerializer(serializers.Serializer):
    name = serializers.RegexField(
        r"^[^\x00-\x1f]*$", max_length=NAME_LENGTH, help_text="The detector's name in the comparison."
    )
    seed = serializers.IntegerField(
        min_value=0, max_value=2**31 - 1, default=0, help_text="Uploads under one name are averaged."
    )
    file = serializers.FileField(help_text="`row`, and `p_CLASS` for each class or else `predicted`.")
