import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from sklearn.datasets import load_digits

from tabstudy.core.errors import StudyError
from tabstudy.learners.autoencoder import Autoencoder
from tabstudy.reduction.distortion import bound_table, measure_distortion
from tabstudy.reduction.methods import first_dimensions, fit_reducer
from tests.support import Project

X, Y = (part[:300] for part in load_digits(return_X_y=True))


@pytest.mark.parametrize("method", ["pca", "isomap", "gaussian"])
def test_the_start_of_a_wide_fit_is_the_narrow_fit(method):
    wide, narrow = (
        fit_reducer(method, X[:, :24], count, 0, 0).transform(X[:, :24]) for count in (20, 3)
    )
    np.testing.assert_allclose(np.abs(first_dimensions(method, wide, 3)), np.abs(narrow), atol=1e-6)


def test_the_bound_and_the_measured_distortion():
    assert bound_table(10_000).set_index("distortion")["dimensions"][0.9] == 227
    projected = fit_reducer("sparse", X, 30, 0, 0).transform(X)
    change = np.abs(pdist(projected, "sqeuclidean") / pdist(X, "sqeuclidean") - 1)
    found = measure_distortion(X, ["pca", "sparse"], [30], 0).iloc[0]
    assert [found["median"], found["worst"]] == pytest.approx([np.median(change), change.max()])


def test_an_autoencoder_follows_a_curve_that_a_line_cannot():
    turn = np.random.default_rng(0).uniform(-2, 2, 500)
    curve = np.column_stack([np.sin(turn), np.cos(turn)])
    ours, line = Autoencoder(1, noise=0, epochs=60).fit(curve), fit_reducer("pca", curve, 1, 0, 0)
    errors = [
        ((model.inverse_transform(model.transform(curve)) - curve) ** 2).mean()
        for model in (ours, line)
    ]
    assert errors[0] < errors[1] / 3


@pytest.mark.filterwarnings("ignore")
def test_every_method_runs_in_the_stage_and_pixels_get_galleries(tmp_path):
    methods = ["pca", "svd", "isomap", "gaussian", "sparse", "autoencoder"]
    pca = {
        "methods": methods,
        "dimensions": [2, 16],
        "folds": 2,
        "plane": "tsne",
        "scale": "shared",
    }
    table = pd.DataFrame(X).add_prefix("p").assign(digit=Y)
    project = Project.bare(tmp_path, table, "digit", pca=pca, images={"shape": [8, 8]}).stages(
        "ingest", "clean", "split", "pca"
    )
    errors = project.table("reports/pca/reconstruction.csv").pivot(
        index="method", columns="dimensions", values="error"
    )
    assert set(errors.index) == set(methods) and (errors[16] < errors[2]).all()
    kept = project.table("reports/pca/variance.csv", index_col=0)["cumulative"][16]
    assert errors[16]["pca"] == pytest.approx(1 - kept, abs=0.06)
    assert errors[16]["pca"] < errors[16]["gaussian"]
    assert (tmp_path / "plots/pca/gallery_rebuilt.png").exists()
    with pytest.raises(
        StudyError, match=r"images\.shape: \[7, 7\] needs 49 number columns, but there are 64"
    ):
        project.set({"images.shape": [7, 7]}).stages("explore")
