import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("datasets", "0001_initial"),
        ("jobs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Experiment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("protocol_data", models.JSONField()),
                ("plan_data", models.JSONField(help_text="What the protocol came to on the dataset.")),
                ("archived", models.BooleanField(default=False)),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="experiments",
                        to="datasets.dataset",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="experiments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "test_dataset",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="experiments_as_test",
                        to="datasets.dataset",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Variant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                (
                    "origin",
                    models.CharField(
                        choices=[("trained", "Trained"), ("scored", "Scored"), ("external", "External")],
                        default="trained",
                        max_length=16,
                    ),
                ),
                ("detector", models.CharField(max_length=100)),
                ("preset", models.CharField(max_length=16)),
                ("options", models.JSONField()),
                (
                    "reference",
                    models.TextField(
                        blank=True, help_text="In an ablation, the variant that it is compared with."
                    ),
                ),
                (
                    "point",
                    models.JSONField(
                        default=dict, help_text="In a sweep, the value of each option that is swept."
                    ),
                ),
                (
                    "is_added",
                    models.BooleanField(default=False, help_text="A control that nobody had to ask for."),
                ),
                (
                    "experiment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="variants",
                        to="experiments.experiment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seed", models.PositiveIntegerField()),
                (
                    "summary_data",
                    models.JSONField(
                        help_text="The report, without what only the run's page shows.", null=True
                    ),
                ),
                ("macro_f1", models.FloatField(null=True)),
                ("validation_macro_f1", models.FloatField(null=True)),
                ("accuracy", models.FloatField(null=True)),
                ("fit_seconds", models.FloatField(null=True)),
                (
                    "experiment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="experiments.experiment",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="run", to="jobs.job"
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        help_text="The run whose model this one continued to train, or scored with.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="children",
                        to="experiments.run",
                    ),
                ),
                (
                    "variant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="experiments.variant",
                    ),
                ),
            ],
            options={
                "ordering": ["variant_id", "pk"],
            },
        ),
    ]
