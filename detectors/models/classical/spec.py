"""The classical baselines' options. Where one is a list, each value is tried and validation flows choose."""

from typing import Annotated, Any

from pydantic import Field

from detectors.models.spec import DetectorSpec
from detectors.protocol.scaling import Scaling
from detectors.training.options import Balance, FeatureScaling, Options

MostFlows = Annotated[
    int,
    Field(
        ge=1000,
        le=100_000_000,
        description="The most training flows to learn from. Beyond that, the common classes are sampled.",
    ),
]
FeatureShare = Annotated[float, Field(gt=0, le=1, description="The share of features offered to each split.")]
Count = Annotated[int, Field(ge=1, le=256)]
Cost = Annotated[float, Field(ge=1e-4, le=1e4)]


def _to_try(values: list[float], description: str) -> Any:
    return Field(
        values, min_length=1, max_length=8, description=f"{description} Validation flows choose among these."
    )


class ClassicalOptions(Options):
    most_flows: MostFlows = 500_000
    balance: list[Balance] = _to_try(
        [0, 0.25, 0.5], "How far the odds of rare classes are raised: 0 not at all, 1 to equal shares."
    )


class ScaledOptions(ClassicalOptions):
    """For the methods that measure distances or add features up."""

    scaling: FeatureScaling = "log-robust"

    def feature_scaling(self) -> Scaling:
        return self.scaling


class NaiveBayesOptions(ClassicalOptions):
    bins: list[Annotated[int, Field(ge=2, le=1024)]] = _to_try(
        [8, 32, 128], "How many quantiles each feature is cut into."
    )


class LogisticOptions(ScaledOptions):
    most_flows: MostFlows = 100_000
    c: list[Cost] = _to_try([1, 100], "The inverse of the L2 penalty.")


class DecisionTreeOptions(ClassicalOptions):
    leaf_size: list[Count] = _to_try([1, 4, 16], "The fewest training flows in a leaf.")


class RandomForestOptions(ClassicalOptions):
    trees: int = Field(100, ge=1, le=2000, description="The number of trees.")
    leaf_size: list[Count] = _to_try([1], "The fewest training flows in a leaf.")
    feature_share: FeatureShare = 0.3


class AdaBoostOptions(ClassicalOptions):
    most_flows: MostFlows = 100_000
    rounds: int = Field(100, ge=1, le=5000, description="The most boosting rounds.")
    depth: list[Annotated[int, Field(ge=1, le=32)]] = _to_try([8], "The most levels in a tree.")
    learning_rate: float = Field(0.5, gt=0, le=1, description="How much of each tree's say is kept.")
    feature_share: FeatureShare = 0.2


class KnnOptions(ScaledOptions):
    most_flows: MostFlows = 100_000
    neighbours: list[Count] = _to_try([1, 3, 7, 15], "How many neighbours vote.")


class SvmOptions(ScaledOptions):
    most_flows: MostFlows = 30_000
    c: Cost = Field(10, description="The cost of a flow inside the margin.")
    gamma: list[Annotated[float, Field(ge=1e-3, le=1e3)]] = _to_try(
        [2, 16], "How narrow the kernel is, over the total variance of the features."
    )


class KMeansOptions(ScaledOptions):
    most_flows: MostFlows = 100_000
    clusters: list[Annotated[int, Field(ge=2, le=8192)]] = _to_try([256, 2048], "The number of clusters.")


def _baseline(name: str, title: str, summary: str, where: str, options: type[Options]) -> DetectorSpec:
    return DetectorSpec(
        name, title, summary, "classical baseline", f"detectors.models.classical.{where}", options
    )


NAIVE_BAYES = _baseline(
    "naive-bayes",
    "Naive Bayes",
    "A histogram of each feature for each class, taken as independent.",
    "naive_bayes:NaiveBayes",
    NaiveBayesOptions,
)
LOGISTIC_REGRESSION = _baseline(
    "logistic-regression",
    "Logistic regression",
    "A weighted sum of each flow's scaled features.",
    "logistic_regression:Logistic",
    LogisticOptions,
)
DECISION_TREE = _baseline(
    "decision-tree",
    "Decision tree",
    "One tree of thresholds on each flow's features.",
    "trees:DecisionTree",
    DecisionTreeOptions,
)
RANDOM_FOREST = _baseline(
    "random-forest",
    "Random forest",
    "The mean of many trees, each grown on its own draw of flows and features.",
    "trees:RandomForest",
    RandomForestOptions,
)
ADABOOST = _baseline(
    "adaboost",
    "AdaBoost",
    "A vote of trees, each grown on the flows that the earlier ones got wrong.",
    "trees:AdaBoost",
    AdaBoostOptions,
)
KNN = _baseline(
    "knn",
    "k nearest neighbours",
    "A vote of the most similar training flows. It learns from a sample of a large dataset.",
    "knn:Knn",
    KnnOptions,
)
SVM = _baseline(
    "svm",
    "SVM",
    "A support vector machine with a Gaussian kernel. It learns from a sample of a large dataset.",
    "svm:Svm",
    SvmOptions,
)
K_MEANS = _baseline(
    "k-means",
    "k-means",
    "Clusters of similar flows, each named by the vote of its training flows.",
    "k_means:KMeans",
    KMeansOptions,
)
