"""The drawing of the extracted subgraph."""

import numpy as np

from detectors.evaluation.subgraph import ScoredEdges
from detectors.flows.columns import DESTINATION, SOURCE, TIME
from detectors.models.propagation.drawing import MOST_HOSTS, draw_subgraph
from tests.detectors.tables import at, flows_of

THRESHOLD_OF_0_3 = ScoredEdges(np.array([0.2, 0.4]), np.array([False, True]), np.zeros(2, int))


def drawing_of(*flows):
    seconds, sources, destinations, scores, is_attack = zip(*flows, strict=True)
    stream = flows_of({TIME: at(seconds), SOURCE: sources, DESTINATION: destinations})
    return draw_subgraph(
        stream, THRESHOLD_OF_0_3, ScoredEdges.of(stream, np.array(scores), np.array(is_attack))
    )


def test_it_shows_the_busiest_windows_found_missed_and_false_edges():
    graph = drawing_of(
        (0, "x", "y", 0.9, True),
        (300, "a", "b", 0.1, True),
        (301, "a", "b", 0.35, True),
        (302, "b", "c", 0.1, True),
        (303, "c", "d", 0.9, False),
        (304, "d", "e", 0.1, False),
        (305, None, "e", 0.9, True),
    )
    names = [node.name for node in graph.nodes]
    assert {(names[edge.source], names[edge.target]): edge.group for edge in graph.edges} == {
        ("a", "b"): "Attack edge, extracted",
        ("b", "c"): "Attack edge, missed",
        ("c", "d"): "Benign edge, extracted",
    }
    assert {node.name for node in graph.nodes if node.group == "Malicious host"} == {"a", "b"}
    assert "2024-01-01 00:05" in graph.caption


def test_a_large_subgraph_is_cut_to_a_connected_piece_with_neighbours_close_together():
    graph = drawing_of(*((0, str(host), str((host + 1) % 400), 0.9, True) for host in range(400)))
    assert (len(graph.nodes), len(graph.edges)) == (MOST_HOSTS, MOST_HOSTS - 1)
    points = np.array([complex(node.x, node.y) for node in graph.nodes])
    lengths = [abs(points[edge.source] - points[edge.target]) for edge in graph.edges]
    assert np.mean(lengths) < abs(points[:, None] - points).mean() / 4


def test_nothing_is_drawn_where_there_is_nothing_to_extract():
    assert drawing_of((0, "a", "b", 0.1, False)) is None
