import numpy as np

from detectors.models.ms_bigru.detector import strided
from detectors.models.ms_bigru.spec import MS_BIGRU
from tests.detectors.tables import easy_flows
from tests.detectors.windows import brief_run, stream_of


def learned_from(labels, **changes):
    train = strided(
        stream_of("a" * len(labels)).with_labels(np.array(labels)), MS_BIGRU.resolve("paper", changes)
    )
    assert len(train) == len(labels)
    assert train.labels.tolist() == [labels[position] for position in train.judged]
    return train.judged.tolist()


def test_the_paper_preset_learns_from_every_fifth_window():
    assert learned_from([0] * 12) == [0, 5, 10]


def test_a_class_that_the_stride_would_step_over_keeps_a_flow():
    assert learned_from([0, 0, 1, 1, 0, 0, 0]) == [0, 2, 5]


def test_a_window_of_one_learns_from_every_flow():
    assert learned_from([0] * 4, window=1) == [0, 1, 2, 3]


def test_the_stride_changes_training_and_every_test_flow_is_still_judged():
    every, fifth = (brief_run("ms-bigru", easy_flows(300), stride=stride).predictions for stride in (1, 5))
    assert every["row"].equals(fifth["row"])
    assert not every.equals(fifth)


def test_the_sweep_has_the_papers_hidden_sizes():
    sweep = MS_BIGRU.sweeps["hidden size"]
    assert [MS_BIGRU.resolve(changes=variant.options).hidden for variant in sweep] == [64, 128, 256]


def test_the_parameter_table_lists_only_the_blocks_in_use():
    outcome = brief_run("ms-bigru", easy_flows(300), multi_scale=False, attention=False, width=8, hidden=4)
    (table,) = outcome.report.figures
    counts = dict(table.rows)
    assert counts.pop("Total") == sum(counts.values())
    assert list(counts) == [
        "Category embeddings",
        "Feature projection",
        "Channel attention",
        "BiGRU",
        "Classifier",
    ]
    assert counts["BiGRU"] == 2 * 3 * (8 * 4 + 4 * 4 + 2 * 4)
