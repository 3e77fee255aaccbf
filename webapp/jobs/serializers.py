"""What the API says of anything that has a job: a run, a scoring or an explanation."""

from rest_framework import serializers

from webapp.jobs.models import State


class WorkSerializer(serializers.ModelSerializer):
    owner = serializers.CharField(source="job.owner.username")
    state = serializers.ChoiceField(State.choices, source="job.state")
    progress = serializers.FloatField(source="job.progress")
    message = serializers.CharField(source="job.message")
    error = serializers.CharField(source="job.reason", help_text="Why it failed.")
    created_at = serializers.DateTimeField(source="job.created_at")

    class Meta:
        fields = ["id", "owner", "state", "progress", "message", "error", "created_at"]
