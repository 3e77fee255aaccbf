"""What can be done with a run. Pages offer only that, and everything else is refused with the reason."""

from detectors.catalog import CATALOG
from detectors.errors import UnsuitableError
from detectors.trained import ModelCard
from webapp.experiments.models import MODEL_FILE, Origin, Run


def find_run(pk: int) -> Run:
    run = Run.objects.select_related("job", "variant", "experiment").filter(pk=pk).first()
    if run is None:
        raise UnsuitableError(f"There is no run {pk}.")
    return run


def hold_run(run: Run) -> None:
    """Locks the run's row, so that it cannot be deleted from under what is being saved."""
    if not Run.objects.select_for_update().filter(pk=run.pk).exists():
        raise UnsuitableError(f"Run {run.pk} has just been deleted.")


def card_of(run: Run) -> ModelCard:
    if run.variant.origin == Origin.EXTERNAL:
        raise UnsuitableError(f"Run {run.pk} has no model: its predictions were made elsewhere.")
    if run.variant.origin == Origin.SCORED:
        raise UnsuitableError(f"Run {run.pk} has no model of its own: it used that of run {run.parent_id}.")
    if not run.is_finished:
        raise UnsuitableError(f"Run {run.pk} has no model: its state is {run.job.state}.")
    return ModelCard.read(run.file(MODEL_FILE))


def can_score(run: Run) -> bool:
    return run.has_model and run.variant.detector in CATALOG


def can_continue(run: Run) -> bool:
    return can_score(run) and CATALOG[run.variant.detector].is_neural


def can_explain(run: Run) -> bool:
    spec = CATALOG.get(run.variant.detector)
    return run.is_finished and spec is not None and spec.is_explainable
