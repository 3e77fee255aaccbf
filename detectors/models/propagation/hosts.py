"""What is known of each host in each window: the traffic it had, and whether it attacked."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from detectors.arrays import Floats, Integers, Mask
from detectors.context.host_graphs import HostGraphs
from detectors.evaluation.ranking import Ranking, best_threshold
from detectors.protocol.flows import Flows

UNKNOWN = -1
"""The label of a node that the judged flows do not settle. The others are 0, and 1 for malicious."""


def traffic_width(numeric_features: int) -> int:
    return 2 * (2 + numeric_features)


def traffic_statistics(flows: Flows, graphs: HostGraphs) -> Floats:
    """For each node's sent flows, then its received ones: log counts of flows and peers, and mean features."""
    count = graphs.node_count
    positions = np.arange(len(flows))
    numeric = flows.numeric(positions)
    columns = []
    for nodes, calls in zip((graphs.source, graphs.destination), graphs.calls, strict=True):
        flow_counts = np.bincount(nodes, minlength=count)
        peer_counts = np.bincount(graphs.links[0, calls], minlength=count)
        shares = (1 / flow_counts[nodes]).astype(np.float32)
        averaging = sparse.csr_array((shares, (nodes, positions)), shape=(count, len(flows)))
        columns += [np.log1p([flow_counts, peer_counts], dtype=np.float32).T, averaging @ numeric]
    return np.hstack(columns)


def host_labels(flows: Flows, graphs: HostGraphs, is_attack: Mask) -> Integers:
    """A node is malicious if it is the source of an attack flow. `is_attack` is for the judged flows.

    Where a split cuts through a window, a node that also sent flows outside this part may have attacked
    there, so it is not called harmless.
    """
    labels = np.full(graphs.node_count, UNKNOWN)
    sources = graphs.source[flows.judged]
    labels[sources] = labels[graphs.destination[flows.judged]] = 0
    labels[np.delete(graphs.source, flows.judged)] = UNKNOWN
    labels[sources[is_attack]] = 1
    return labels


@dataclass(frozen=True)
class ScoredHosts:
    """The nodes whose label is known."""

    scores: Floats
    is_malicious: Mask

    @classmethod
    def of(cls, scores: Floats, labels: Integers) -> Self:
        is_known = labels != UNKNOWN
        return cls(scores[is_known], labels[is_known] == 1)


def judge_hosts(validation: ScoredHosts, test: ScoredHosts) -> dict[str, float | None]:
    flagged = test.scores >= best_threshold(validation.is_malicious, validation.scores)
    found = (flagged & test.is_malicious).sum()
    ranking = Ranking.of(test.is_malicious, test.scores)
    return {
        "Host F1": 2 * found / (flagged.sum() + test.is_malicious.sum()) if test.is_malicious.any() else None,
        "Host accuracy": (flagged == test.is_malicious).mean() if len(flagged) else None,
        "Host AUC": ranking.roc_auc if ranking else None,
    }
