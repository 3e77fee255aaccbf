"""k-means, with each cluster named by the vote of its training flows."""

from dataclasses import dataclass

import numpy as np
from sklearn.cluster import MiniBatchKMeans
from sklearn.metrics import pairwise_distances_argmin

from detectors.arrays import Floats, Integers
from detectors.models.classical.base import Classical, Fitted
from detectors.models.classical.calibration import smoothed
from detectors.models.classical.spec import KMeansOptions


@dataclass(frozen=True)
class Clusters(Fitted):
    centres: Floats
    shares: Floats
    """Cluster by class."""

    def scores(self, inputs: Floats) -> Floats:
        return np.log(self.shares)[pairwise_distances_argmin(inputs, self.centres)]


class KMeans(Classical[KMeansOptions]):
    fitted_type = Clusters
    setting = "clusters"

    def learn(self, inputs: Floats, labels: Integers, value: int) -> Clusters:
        # Without reassignment, the small clusters that rare attacks form are left where they are.
        model = MiniBatchKMeans(
            min(value, len(inputs)), batch_size=4096, reassignment_ratio=0, random_state=self.seed
        ).fit(inputs)
        counts = np.zeros((model.n_clusters, len(self.classes)))
        np.add.at(counts, (model.labels_, labels), 1)
        has_flows = counts.any(axis=1)
        return Clusters(model.cluster_centers_[has_flows], smoothed(counts[has_flows], labels))
