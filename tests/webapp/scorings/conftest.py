from tests.experiments import dataset  # noqa: F401 (a fixture)
from tests.scorings import labelled, neural, score, trained, unlabelled  # noqa: F401 (fixtures)
