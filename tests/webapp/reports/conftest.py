import pytest

from tests.experiments import dataset, finish  # noqa: F401
from webapp.experiments.models import Run
from webapp.reports.comparing.comparison import compare


@pytest.fixture
def comparison_of():
    return lambda *experiments: compare(list(Run.objects.filter(experiment__in=experiments).for_showing()))


@pytest.fixture
def finish_seeds():
    """Ends a variant's runs, seed by seed, with so many missed attacks each."""

    def finish_each(experiment, name, missed, **report_fields):
        runs = experiment.runs.filter(variant__name__startswith=name).order_by("seed")
        for run, count in zip(runs, missed, strict=False):
            finish(run, count, **report_fields)

    return finish_each
