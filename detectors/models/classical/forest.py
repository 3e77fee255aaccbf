"""Fitted decision trees as plain arrays, walked by scikit-learn's compiled code."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from sklearn.tree._tree import NODE_DTYPE, TREE_LEAF, Tree

from detectors.arrays import Floats, Integers
from detectors.errors import BadFileError
from detectors.models.classical.base import Fitted


@dataclass(frozen=True)
class Forest(Fitted):
    """The nodes of all trees, one tree after another. A flow's score is the sum of its leaves' votes."""

    features: int
    starts: Integers
    """Each tree's first node, and at the end the number of nodes."""
    left_child: Integers
    right_child: Integers
    """Counted from the tree's first node."""
    feature: Integers
    threshold: Floats
    votes: Floats
    """Leaf by class."""

    @classmethod
    def of(cls, trees: list[Tree], votes: list[Floats]) -> Self:
        """`votes` has, for each tree, a row for each node."""
        left_child = np.concatenate([tree.children_left for tree in trees], dtype=np.int32)
        return cls(
            features=trees[0].n_features,
            starts=np.cumsum([0, *(tree.node_count for tree in trees)]),
            left_child=left_child,
            right_child=np.concatenate([tree.children_right for tree in trees], dtype=np.int32),
            feature=np.concatenate([tree.feature for tree in trees], dtype=np.int32),
            threshold=np.concatenate([tree.threshold for tree in trees]),
            votes=np.concatenate(votes, dtype=np.float32)[left_child == TREE_LEAF],
        )

    def scores(self, inputs: Floats) -> Floats:
        total = np.zeros((len(inputs), self.votes.shape[1]))
        for start, tree in zip(self.starts, self._trees, strict=False):
            total += self.votes.take(self._leaf_numbers[start + tree.apply(inputs)], axis=0)
        return total

    @cached_property
    def _leaf_numbers(self) -> Integers:
        return np.cumsum(self.left_child == TREE_LEAF) - 1

    @cached_property
    def _trees(self) -> list[Tree]:
        nodes = np.zeros(len(self.feature), NODE_DTYPE)
        for name in ("left_child", "right_child", "feature", "threshold"):
            nodes[name] = getattr(self, name)
        return [_compiled(part, int(self.features)) for part in np.split(nodes, self.starts[1:-1])]


def _compiled(nodes: np.ndarray, features: int) -> Tree:
    """A tree that can only find leaves. Compiled code trusts its indices, so they are checked here."""
    forks = np.flatnonzero(nodes["left_child"] != TREE_LEAF)
    children = np.stack([nodes["left_child"][forks], nodes["right_child"][forks]])
    leads_down = len(nodes) and ((forks < children) & (children < len(nodes))).all()
    if not (leads_down and np.isin(nodes["feature"][forks], np.arange(features)).all()):
        raise BadFileError("The trees in this model file are damaged.")
    tree = Tree(features, np.ones(1, np.intp), 1)
    values = np.zeros((len(nodes), 1, 1))
    tree.__setstate__({"max_depth": 0, "node_count": len(nodes), "nodes": nodes, "values": values})
    return tree
