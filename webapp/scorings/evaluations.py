"""A scoring of labelled flows joins the comparisons as a run, which shares the scoring's job.

A user's evaluations on the same flows gather in one experiment. There, the seeds of a variant stay one row.
"""

from detectors.evaluation.report import RunReport
from detectors.protocol.plan import Plan
from webapp.datasets.models import Dataset
from webapp.experiments.models import NAME_LENGTH, Experiment, Origin, Run, Variant
from webapp.jobs.models import State
from webapp.scorings.models import Scoring


def enter(scoring: Scoring, plan: Plan, report: RunReport) -> None:
    """Call this in the transaction that finishes the scoring."""
    # Workers that finish together take turns, or each would start an experiment.
    Dataset.objects.select_for_update().get(pk=scoring.dataset_id)
    if scoring.evaluation:
        return
    experiment = _experiment_for(scoring, plan)
    variant = _variant_for(scoring.run, experiment)
    run = Run(experiment=experiment, variant=variant, seed=report.seed, job=scoring.job, parent=scoring.run)
    run.record(report)


def withdraw(scoring: Scoring) -> None:
    """Hands the scoring's run to a repeat of it. Without one, the run goes, with what it leaves empty."""
    if run := run_lost_with(scoring):
        run.delete()
        for holder in (run.variant, run.experiment):
            if not holder.runs.exists():
                holder.delete()
    elif repeat := _repeat_of(scoring):
        Run.objects.filter(job=scoring.job).update(job=repeat.job)


def run_lost_with(scoring: Scoring) -> Run | None:
    return None if _repeat_of(scoring) else Run.objects.filter(job=scoring.job).first()


def _repeat_of(scoring: Scoring) -> Scoring | None:
    """Its job has the same report and predictions."""
    same = scoring.run.scorings.filter(dataset=scoring.dataset, job__owner=scoring.job.owner)
    return same.filter(job__state=State.FINISHED).exclude(pk=scoring.pk).first()


def _experiment_for(scoring: Scoring, plan: Plan) -> Experiment:
    owner, dataset = scoring.job.owner, scoring.dataset
    for experiment in dataset.experiments.filter(owner=owner, variants__origin=Origin.SCORED, archived=False):
        if (experiment.protocol, experiment.plan) == (plan.protocol, plan.summary):
            return experiment
    return Experiment.objects.create(
        name=f"Scored on {dataset.name}"[:NAME_LENGTH],
        owner=owner,
        dataset=dataset,
        protocol_data=plan.protocol.model_dump(mode="json"),
        plan_data=plan.summary.model_dump(mode="json"),
    )


def _variant_for(source: Run, experiment: Experiment) -> Variant:
    if variant := experiment.variants.filter(runs__parent__variant=source.variant).first():
        return variant
    name = f"{source.variant.name}, trained on {source.experiment.dataset.name}"
    if experiment.variants.filter(name=name).exists():
        name += f" in experiment {source.experiment_id}"
    return experiment.variants.create(
        name=name,
        origin=Origin.SCORED,
        detector=source.variant.detector,
        preset=source.variant.preset,
        options=source.variant.options,
    )
