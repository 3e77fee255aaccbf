"""TreeSHAP contributions add up to the verdict that was given."""

import numpy as np
import polars as pl
import pytest

from detectors.flows.columns import LABEL
from tests.detectors.models.boosted_trees.fitting import fitted, sweeps
from tests.detectors.tables import easy_flows


@pytest.mark.parametrize("name", ["xgboost", "context-boost"])
@pytest.mark.parametrize("merged", [{}, {"Flood": "Scan"}], ids=["three classes", "two classes"])
def test_contributions_add_up_to_the_log_odds_of_the_probabilities(name, merged):
    detector, stages = fitted(name, easy_flows().with_columns(pl.col(LABEL).replace(merged)))
    detector.choices.offsets = [0.5, -1.25, 2][: len(detector.classes)]
    logs = np.log(detector.predict(stages.test))
    _, one_of_each_verdict = np.unique(logs.argmax(axis=1), return_index=True)
    assert len(one_of_each_verdict) == len(detector.classes)
    for target in one_of_each_verdict:
        attribution = detector.explain(stages.test, target)
        *others, verdict = np.sort(logs[target])
        assert attribution.total == pytest.approx(verdict - np.mean(others), abs=1e-4)
        added = attribution.baseline + sum(attribution.contributions.values())
        assert added == pytest.approx(attribution.total, abs=1e-4)


def test_a_verdict_that_rests_on_context_is_put_down_to_it_with_its_values():
    detector, stages = fitted("context-boost", sweeps())
    eleventh_of_a_sweep = int(np.flatnonzero(stages.test.judged % 90 == 10)[0])
    attribution = detector.explain(stages.test, eleventh_of_a_sweep)
    assert max(attribution.contributions, key=attribution.contributions.get) in attribution.derived_values
    assert attribution.derived_values["Source: flows in the last minute"] == 10
    assert attribution.derived_values["Source: variety of destinations"] == 1
    assert attribution.derived_values["Pair: gap"] is None
