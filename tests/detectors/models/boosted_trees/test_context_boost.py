"""Context is all that sets context-boost apart from xgboost."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_array_equal

from detectors.catalog import CATALOG
from detectors.errors import UnsuitableError
from detectors.flows.columns import DESTINATION, DESTINATION_PORT, SOURCE, SOURCE_PORT, TIME
from tests.detectors.models.boosted_trees.fitting import fitted, outcome_of, sweeps
from tests.detectors.tables import easy_flows

WITHOUT_CONTEXT = CATALOG["context-boost"].ablation[0].options


def test_it_finds_an_attack_that_only_context_shows_and_says_by_what():
    report = outcome_of("context-boost", sweeps()).report
    assert report.metrics.macro_f1 > 0.95
    assert outcome_of("xgboost", sweeps()).report.metrics.macro_f1 < 0.6
    feature, share = report.figures[0].rows[0]
    assert feature.startswith(("Source", "Destination", "Pair"))
    assert 0.2 < share <= 1


def test_with_no_hosts_times_or_ports_it_is_the_same_model_as_xgboost():
    flows = easy_flows().drop(TIME, SOURCE, DESTINATION, SOURCE_PORT, DESTINATION_PORT)
    ours, plain = (outcome_of(name, flows, choose_balance=True) for name in ("context-boost", "xgboost"))
    assert ours.predictions.equals(plain.predictions)
    assert "has no times" in ours.report.notes[0]
    assert "the same model as xgboost" in ours.report.notes[0]


def test_its_ablation_starts_from_xgboost():
    ours = outcome_of("context-boost", easy_flows(), **WITHOUT_CONTEXT)
    assert ours.predictions.equals(outcome_of("xgboost", easy_flows()).predictions)
    assert ours.report.notes == []


def test_the_opening_rounds_see_no_context():
    ours, stages = fitted("context-boost", sweeps(), rounds=5, opening_rounds=5)
    assert set(ours.booster.get_score()) == {"f0"}
    assert_array_equal(
        ours.predict(stages.test), fitted("xgboost", sweeps(), rounds=5)[0].predict(stages.test)
    )


def test_with_no_hosts_it_uses_the_service_and_says_so():
    flows = easy_flows().drop(SOURCE, DESTINATION)
    assert {name.partition(":")[0] for name in fitted("context-boost", flows)[0].context_names} == {"Service"}
    assert outcome_of("context-boost", flows).report.notes == [
        "The dataset has no source addresses or destination addresses, "
        "so context came from what is left of these groups: service."
    ]


def test_it_counts_the_test_flows_that_had_no_context():
    flows = easy_flows().with_columns(pl.when(pl.int_range(pl.len()) < 893).then(SOURCE))
    (note,) = outcome_of("context-boost", flows, split="time").report.notes
    assert note.endswith("context: 7.")


def test_it_follows_the_features_that_tell_classes_apart():
    flows = sweeps().with_columns(
        noise=np.random.default_rng(1).random(1500), telling=pl.int_range(1500) % 90
    )
    assert list(fitted("context-boost", flows, followed_features=1)[0].statistics.followed) == ["telling"]


@pytest.mark.parametrize(("key", "words"), [(TIME, "no times"), (SOURCE, "no source addresses")])
def test_it_refuses_flows_without_the_keys_that_it_learned_with(key, words):
    detector, stages = fitted("context-boost", sweeps())
    keys = stages.test.keys.with_columns(pl.when(False).then(key))
    with pytest.raises(UnsuitableError, match=words):
        detector.predict(replace(stages.test, keys=keys))
