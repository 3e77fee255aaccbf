"""A comparison that someone has named, to come back to."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from webapp.accounts.models import User
from webapp.experiments.models import NAME_LENGTH


class SavedComparison(models.Model):
    name = models.CharField(max_length=NAME_LENGTH)
    owner = models.ForeignKey(User, on_delete=models.PROTECT, related_name="saved_comparisons")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    query = models.TextField(help_text="The part of its address after the `?`, such as `runs=1,2&sort=-mcc`.")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"{reverse('reports:compare')}?{self.query}&saved={self.pk}"
