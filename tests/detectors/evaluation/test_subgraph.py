import numpy as np
import pytest

from detectors.evaluation.subgraph import ScoredEdges, judge_subgraph, score_r
from detectors.flows.columns import DESTINATION, SOURCE, TIME
from tests.detectors.tables import at, flows_of


def test_flows_between_two_hosts_in_a_window_are_one_edge_with_their_highest_score():
    flows = flows_of({TIME: at([0, 1, 2, 400]), SOURCE: list("aaba"), DESTINATION: list("bbab")})
    edges = ScoredEdges.of(flows, np.array([0.1, 0.8, 0.3, 0.2]), np.array([True, False, False, False]))
    assert edges.scores.tolist() == [0.8, 0.3, 0.2]
    assert edges.is_attack.tolist() == [True, False, False]
    assert edges.window.tolist() == [0, 0, 1]


def test_the_threshold_comes_from_validation_edges_and_the_scores_from_test_edges():
    validation = ScoredEdges(np.array([0.1, 0.3]), np.array([False, True]), np.array([0, 0]))
    test = ScoredEdges(
        np.array([0.9, 0.1, 0.25, 0.25, 0.0]), np.array([1, 1, 1, 0, 0], bool), np.array([3, 3, 4, 4, 5])
    )
    assert judge_subgraph(validation, test).model_dump() == pytest.approx(
        {
            "threshold": 0.2,
            "detection_accuracy": 2 / 3,
            "precision": 2 / 3,
            "density": 3 / 5,
            "detection_variance": np.var([1 / 2, 1]),
            "graphs": 3,
        }
    )


def test_r_gives_the_papers_figure_for_its_first_model():
    assert score_r(0.651, 0.243, least_density=0.243) == pytest.approx(0.428, abs=5e-4)
    assert score_r(0, 0, least_density=0.243) is None
