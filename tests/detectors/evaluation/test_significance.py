import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk

from detectors.evaluation.attack_shares import at_attack_shares
from detectors.evaluation.blocks import BlockCounts
from detectors.evaluation.metrics import evaluate
from detectors.evaluation.significance import LEVEL, Resampled, corrected, difference, paired_t_test

LABELS = np.random.default_rng(0).choice(3, 1500, p=[0.8, 0.19, 0.01])


def predictions(random, error_rate):
    return np.where(random.random(len(LABELS)) < error_rate, (LABELS + 1) % 3, LABELS)


def detector(random, seeds=3, error_rate=0.05, seed_noise=0.2):
    rates = error_rate * random.lognormal(0, seed_noise, seeds)
    return Resampled.of([BlockCounts.of(LABELS, predictions(random, rate), 3) for rate in rates])


@pytest.mark.parametrize("statistic", ["macro_f1", "macro_precision", "macro_recall", "accuracy"])
def test_the_blocks_add_up_to_the_runs_score(statistic):
    predicted = predictions(np.random.default_rng(1), 0.2)
    result = evaluate(LABELS, np.eye(4)[predicted], ["Benign", "Scan", "Worm", "No flows"], ["Benign"])
    assert Resampled.of([result.blocks], statistic).mean == pytest.approx(getattr(result.metrics, statistic))


@pytest.mark.parametrize(("seeds", "seed_noise"), [(2, 0.6), (3, 0), (3, 0.6), (5, 0.6)])
def test_a_detector_beats_itself_on_other_seeds_at_most_one_time_in_twenty(seeds, seed_noise):
    random = np.random.default_rng(seeds)
    copies = [detector(random, seeds, seed_noise=seed_noise) for _ in range(60)]
    p_values = [
        difference(one, other).p_value for at, one in enumerate(copies) for other in copies[:at][-12:]
    ]
    assert np.mean(np.array(p_values) < LEVEL) <= 0.05


def test_a_real_lead_is_found_with_three_seeds():
    random = np.random.default_rng(0)
    found = difference(detector(random, error_rate=0.02), detector(random, error_rate=0.2))
    assert found.p_value < 0.01
    assert 0 < found.low < found.mean < found.high


def test_one_seed_is_no_evidence_unless_seeds_change_nothing():
    random = np.random.default_rng(0)
    good, run = detector(random, error_rate=0.01), BlockCounts.of(LABELS, predictions(random, 0.5), 3)
    assert difference(good, Resampled.of([run])).p_value is None
    assert difference(good, Resampled.of([run], is_seedless=True)).p_value < 0.001


def test_a_lead_that_rests_on_one_burst_of_flows_is_no_evidence():
    burst = LABELS.copy()
    burst[np.flatnonzero(LABELS == 0)[:40]] = 1
    perfect, bursty = (Resampled.of([BlockCounts.of(LABELS, one, 3)] * 3) for one in (LABELS, burst))
    assert difference(perfect, bursty).p_value > LEVEL
    assert difference(perfect, perfect).p_value == 1


@pytest.mark.parametrize(("flows", "is_evidence"), [(2, False), (5, False), (12, True)])
def test_a_lead_on_a_tiny_class_is_weighed_as_a_sign_test_would(flows, is_evidence):
    labels = np.r_[np.zeros(3000, int), np.ones(flows, int)]
    right, wrong = (Resampled.of([BlockCounts.of(labels, one, 2)] * 3) for one in (labels, 0 * labels))
    found = difference(right, wrong)
    assert found.p_value == pytest.approx(stats.binomtest(flows, flows).pvalue, abs=0.03)
    assert (found.p_value < LEVEL) == (found.low > 0) == is_evidence


def test_the_paired_t_test_equals_scipys():
    first, second = [0.91, 0.93, 0.92, 0.95], [0.90, 0.93, 0.89, 0.91]
    found, expected = paired_t_test(first, second), stats.ttest_rel(first, second)
    assert (found.p_value, found.low, found.high) == pytest.approx(
        (expected.pvalue, *expected.confidence_interval())
    )
    assert paired_t_test([0.9], [0.8]).p_value is None


def test_where_only_seeds_differ_the_test_is_scipys_welch_test():
    def by_seed(errors):
        runs = [
            BlockCounts(support=[[50, 50]] * 30, predicted=[[50, 50]] * 30, correct=[[50 - wrong] * 2] * 30)
            for wrong in errors
        ]
        return Resampled.of(runs)

    first, second = by_seed([1, 2, 4]), by_seed([3, 9, 6, 12])
    expected = stats.ttest_ind(first.by_seed, second.by_seed, equal_var=False)
    assert difference(first, second).p_value == pytest.approx(expected.pvalue)


def test_holms_correction():
    assert corrected([0.04, None, 0.01, 0.011, 0.5], 6) == pytest.approx([0.16, None, 0.06, 0.06, 1])


def test_scores_at_other_attack_shares_equal_those_of_reweighted_flows():
    predicted = predictions(np.random.default_rng(0), 0.1)
    for scores in at_attack_shares(sk.confusion_matrix(LABELS, predicted), np.array([True, False, False])):
        share, is_attack = scores.attack_share, LABELS > 0
        weighed = {
            "sample_weight": np.where(is_attack, share / is_attack.sum(), (1 - share) / (~is_attack).sum())
        }
        assert scores.macro_f1 == pytest.approx(sk.f1_score(LABELS, predicted, average="macro", **weighed))
        assert scores.accuracy == pytest.approx(sk.accuracy_score(LABELS, predicted, **weighed))
        assert scores.alert_precision == pytest.approx(
            sk.precision_score(is_attack, predicted > 0, **weighed)
        )
