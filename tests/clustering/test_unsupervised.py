import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import silhouette_score
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from tabstudy.clustering import cluster
from tests.support import Project, customers

POINTS, LABELS = make_blobs([90, 60, 30], centers=[[0, 0], [40, 0], [0, 40]], random_state=0)
BLOBS = pd.DataFrame({"x": POINTS[:, 0] * 1000, "y": POINTS[:, 1], "label": LABELS})


@pytest.mark.parametrize(
    "estimator",
    [
        "cluster.KMeans",
        "cluster.AgglomerativeClustering",
        "cluster.DBSCAN",
        "mixture.GaussianMixture",
    ],
)
def test_any_algorithm_finds_the_blobs_and_gives_centres_in_the_users_units(tmp_path, estimator):
    project = Project.bare(tmp_path, BLOBS, "label", cluster={"estimator": f"sklearn.{estimator}"})
    train = project.stages("ingest", "clean", "split", "cluster").table("data/train.parquet")
    centres = project.table("reports/cluster/centroids.csv")
    assert centres["rows"].tolist() == [72, 48, 24]
    np.testing.assert_allclose(centres[["x", "y"]], train.groupby("label").mean(), 1e-5)
    assert project.metric("cluster.ari") == 1
    expected = silhouette_score(scale(train[["x", "y"]]), train["label"])
    assert project.metric("cluster.silhouette") == pytest.approx(expected, 1e-5)
    examples = project.table("reports/cluster/examples.csv")
    assert (BLOBS["label"][examples["row"] - 1] + 1).tolist() == examples["cluster"].tolist()


@pytest.mark.parametrize(
    ("estimator", "placed"), [("KMeans", 144), ("AgglomerativeClustering", 60)]
)
def test_a_big_table_is_clustered_on_a_sample_and_says_so(tmp_path, monkeypatch, estimator, placed):
    monkeypatch.setattr(cluster, "MOST_ROWS", 60)
    settings = {"estimator": f"sklearn.cluster.{estimator}"}
    project = Project.bare(tmp_path, BLOBS, "label", cluster=settings)
    found = project.stages("ingest", "clean", "split", "cluster").table(
        "reports/cluster/assignments.csv"
    )
    assert len(found) == placed and project.metric("cluster.sampled_rows") == 60
    assert (BLOBS["label"][found["row"] - 1] + 1).tolist() == found["cluster"].tolist()
    with Image.open(tmp_path / "plots/cluster/sizes.png") as figure:
        assert "sample of 60 rows" in figure.info["Title"]


def test_components_and_their_scores_are_scikit_learns(tmp_path):
    project = Project.bare(tmp_path, customers().drop(columns="plan"), "churn")
    X = project.stages("ingest", "clean", "split", "pca").table("data/train.parquet")
    y = X.pop("churn")
    shares = np.linalg.eigvalsh(X.corr())[::-1] / 3
    np.testing.assert_allclose(project.table("reports/pca/variance.csv")["variance"], shares, 1e-5)
    model = make_pipeline(StandardScaler(), PCA(1), LogisticRegression())
    expected = cross_val_score(
        model, X, y, cv=StratifiedKFold(5, shuffle=True, random_state=0)
    ).mean()
    scores = project.table("reports/pca/scores.csv", index_col="dimensions")
    assert scores["validation"][1] == pytest.approx(expected, 1e-5)


def test_exploration_describes_the_training_rows_alone(tmp_path):
    project = Project.bare(tmp_path, customers(), "churn").stages(
        "ingest", "clean", "split", "explore"
    )
    train = project.table("data/train.parquet")
    summary = project.table("reports/explore/summary.csv", index_col="column")
    assert summary["mean"]["age"] == pytest.approx(train["age"].mean(), 1e-5)
    rates = project.table("reports/explore/category_rates.csv").query("of == 'yes'")
    np.testing.assert_allclose(
        rates["rate"], (train["churn"] == "yes").groupby(train["plan"]).mean(), 1e-5
    )
