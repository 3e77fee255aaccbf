"""Validation flows choose offsets and class weights, and a handful of them chooses nothing."""

import numpy as np
import polars as pl
from numpy.testing import assert_array_equal

from detectors.evaluation.scores import Epoch
from detectors.flows.columns import BENIGN, LABEL
from detectors.models.xgboost.boosting import best_round
from detectors.models.xgboost.offsets import choose_offsets
from tests.detectors.models.boosted_trees.fitting import fitted, outcome_of


def scored(*kinds):
    """Labels and scores, from (how many flows, their label, their scores)."""
    counts, labels, scores = zip(*kinds, strict=True)
    return np.repeat(labels, counts), np.repeat(np.array(scores, float), counts, axis=0)


def overlapping(count=4000):
    """A rare class that is nowhere the likelier one, so that unweighted trees never name it."""
    random = np.random.default_rng(0)
    size = random.integers(5, size=count)
    is_attack = (size == 0) & (random.random(count) < 0.35)
    return pl.DataFrame({LABEL: np.where(is_attack, "Rare", BENIGN), "size": size + np.arange(count) * 1e-9})


def test_a_sizeable_class_gets_the_least_offset_that_mends_its_mistakes():
    assert_array_equal(
        choose_offsets(*scored((900, 0, [4, 0]), (70, 1, [0, 3]), (30, 1, [0.6, 0]))), [0, 0.75]
    )


def test_false_alarms_lower_the_offset():
    assert_array_equal(
        choose_offsets(*scored((900, 0, [4, 0]), (30, 0, [0, 0.4]), (70, 1, [0, 3]))), [0, -0.5]
    )


def test_one_flow_of_a_sizeable_class_moves_nothing():
    assert not choose_offsets(*scored((900, 0, [4, 0]), (99, 1, [0, 3]), (1, 1, [0.9, 0]))).any()


def test_a_tiny_or_absent_class_moves_no_offset():
    labels, scores = scored((900, 0, [5, 0, 0, 0]), (600, 1, [0, 5, 0, 0]), (4, 2, [0, 0.6, 0, 0]))
    assert not choose_offsets(labels, scores).any()


def test_offsets_are_folded_into_the_probabilities():
    plain, stages = fitted("xgboost", overlapping(10_000), balance=0, choose_offsets=False)
    shifted, _ = fitted("xgboost", overlapping(10_000), balance=0)
    assert plain.predict(stages.test).argmax(axis=1).mean() < 0.02
    assert shifted.predict(stages.test).argmax(axis=1).mean() > 0.15


def test_a_balance_that_validates_clearly_better_is_taken():
    detector, _ = fitted(
        "xgboost", overlapping(10_000), balance=0.1, choose_balance=True, choose_offsets=False
    )
    assert detector.choices.balance == 0.35


def test_the_balance_stays_where_no_other_is_better():
    flows = overlapping().with_columns(telling=(pl.col(LABEL) == BENIGN).cast(pl.Float64))
    assert fitted("xgboost", flows, choose_balance=True)[0].choices.balance == 0.25


def test_the_round_of_lowest_loss_is_kept_unless_another_has_a_clearly_better_f1():
    history = [
        Epoch(epoch=done, loss=0, validation_loss=loss, validation_macro_f1=0, validation_recall={})
        for done, loss in [(10, 0.3), (20, 0.1), (30, 0.2)]
    ]
    assert best_round(history, [0.905, 0.9, 0.9]) == 20
    assert best_round(history, [0.9, 0.9, 0.95]) == 30


def test_the_report_names_the_round_that_was_kept(monkeypatch):
    monkeypatch.setattr("detectors.models.xgboost.boosting.best_round", lambda history, f1: 7)
    assert outcome_of("xgboost", overlapping()).report.best_epoch == 7
