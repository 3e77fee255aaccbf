"""The job of an explanation: ask a run's model why it gave one flow its verdict."""

from detectors.scoring.evidence import explain_flow
from detectors.scoring.planning import plan_scoring
from detectors.trained import Model
from webapp.experiments.models import MODEL_FILE
from webapp.experiments.planning import open_table, plan_of
from webapp.scorings.abilities import card_of
from webapp.scorings.models import EVIDENCE_FILE, TRACE_FILE, Explanation
from workers.attempt import Attempt


def execute_explanation(attempt: Attempt) -> None:
    explanation = Explanation.objects.get(job=attempt.job)
    run = explanation.run
    attempt.report(0.1, "Finding the flow")
    if explanation.scoring is None:
        table, plan = plan_of(run.experiment)
    else:
        table = open_table(explanation.scoring.dataset)
        plan = plan_scoring(card_of(run), table)
    attempt.report(0.4, "Weighing its features")
    evidence = explain_flow(run.file(MODEL_FILE), table, plan, explanation.row)
    (attempt.folder / EVIDENCE_FILE).write_bytes(evidence.model_dump_json(indent=2).encode())
    if explanation.is_traced:
        # Here, so that explaining boosted trees does not wait for PyTorch to load.
        from detectors.tracing import trace_flow

        trace = trace_flow(Model.load(run.file(MODEL_FILE)), table, plan, explanation.row)
        (attempt.folder / TRACE_FILE).write_bytes(trace.model_dump_json().encode())
    with attempt.publishing():
        pass
