"""Every score of a report, as scikit-learn computes it."""

import numpy as np
import pytest
from sklearn import metrics as sk


def assert_equals_scikit_learn(report, truth, probabilities, benign):
    classes = np.array(report["classes"])
    predicted = classes[probabilities.argmax(axis=1)]
    present = [name for name in classes if name in truth]
    is_attack, flagged = ~np.isin(truth, benign), ~np.isin(predicted, benign)
    attack_score = probabilities[:, ~np.isin(classes, benign)].sum(axis=1, dtype=float)

    expected = {
        "accuracy": sk.accuracy_score(truth, predicted),
        "mcc": sk.matthews_corrcoef(truth, predicted),
        "false_positive_rate": 1 - sk.recall_score(~is_attack, ~flagged),
        "miss_rate": 1 - sk.recall_score(is_attack, flagged),
        "roc_auc": sk.roc_auc_score(is_attack, attack_score),
        "pr_auc": sk.average_precision_score(is_attack, attack_score),
    }
    false_positive_rate, recall, _ = sk.roc_curve(is_attack, attack_score, drop_intermediate=False)
    expected["recall_at_0_1_percent"] = recall[false_positive_rate <= 0.001].max()
    expected["recall_at_1_percent"] = recall[false_positive_rate <= 0.01].max()
    for average in ("macro", "weighted"):
        scores = sk.precision_recall_fscore_support(
            truth, predicted, labels=present, average=average, zero_division=0
        )
        expected |= {f"{average}_{name}": scores[at] for at, name in enumerate(["precision", "recall", "f1"])}
    assert report["metrics"] == pytest.approx(expected, abs=1e-12)
    assert report["confusion"] == sk.confusion_matrix(truth, predicted, labels=classes).tolist()

    is_class = truth[:, None] == classes
    micro_auc = sk.roc_auc_score(is_class.ravel(), probabilities.ravel())
    assert report["roc"]["micro"]["auc"] == pytest.approx(micro_auc, abs=1e-12)
    micro_precision = sk.average_precision_score(is_class.ravel(), probabilities.ravel())
    assert report["pr"]["micro"]["average_precision"] == pytest.approx(micro_precision, abs=1e-12)
    by_class = sk.precision_recall_fscore_support(truth, predicted, labels=classes, zero_division=np.nan)
    for at, name in enumerate(classes):
        scores = {
            key: values[at]
            for key, values in zip(["precision", "recall", "f1", "support"], by_class, strict=True)
        }
        scores["roc_auc"] = (
            sk.roc_auc_score(is_class[:, at], probabilities[:, at]) if name in present else np.nan
        )
        defined = {key: None if np.isnan(score) else score for key, score in scores.items()}
        assert report["per_class"][name] == pytest.approx(defined, abs=1e-12)
