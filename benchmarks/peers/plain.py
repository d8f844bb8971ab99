"""A study as one plain pandas and scikit-learn script: `python plain.py TABLE`.

It predicts the column y on two cores, with the same kinds of model, the same samples and a few of
the figures. It prints the seconds of each step, and the test AUC, as JSON.
"""

import json
import sys
import time
import warnings
from contextlib import contextmanager
from pathlib import Path

import joblib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.ensemble import (
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    StackingClassifier,
)
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score, learning_curve, train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler, TargetEncoder

warnings.simplefilter("ignore")
results = {}


@contextmanager
def step(name):
    start = time.perf_counter()
    yield
    results[name] = time.perf_counter() - start


def read(path):
    table = pd.read_csv(path)
    if "day" in table:
        table["day"] = (pd.to_datetime(table["day"]) - pd.Timestamp(0)).dt.days
    return table


def preprocessing(X, *, dense=True):
    texts = [name for name in X if name == "document"]
    numbers = list(X.select_dtypes("number"))
    labels = list(X.columns.difference(numbers + texts))
    reduced = [TruncatedSVD(50, random_state=0), StandardScaler()] if dense else []
    return make_column_transformer(
        (make_pipeline(SimpleImputer(add_indicator=True), StandardScaler()), numbers),
        (OneHotEncoder(max_categories=33, handle_unknown="ignore", sparse_output=False), labels),
        (TargetEncoder(), [name for name in labels if X[name].nunique() > 32]),
        *((make_pipeline(TfidfVectorizer(min_df=2), *reduced), name) for name in texts),
    )


def save(name):
    plt.savefig(f"{name}.png", dpi=150)
    plt.close("all")


with step("ingest"):
    table = read(sys.argv[1])
    table.to_parquet("table.parquet")
with step("clean"):
    table = table.dropna(subset="y")
with step("split"):
    labels = table["y"] == "yes"
    X, test_X, y, test_y = train_test_split(
        table.drop(columns="y"), labels, test_size=0.2, stratify=labels, random_state=0
    )

with step("tune"):
    models = {
        "boosting": HistGradientBoostingClassifier(max_iter=300, early_stopping=True),
        "shallow": HistGradientBoostingClassifier(
            max_iter=500, max_leaf_nodes=8, learning_rate=0.2, early_stopping=True
        ),
        "network": MLPClassifier(
            [128] * 3, batch_size=256, early_stopping=True, n_iter_no_change=2
        ),
    }
    if len(X) < 150_000:
        models["trees"] = ExtraTreesClassifier(50, max_features=0.33, max_leaf_nodes=1500)
    screen = [SelectKBest(k=300)] if X.shape[1] > 2000 else []
    members = [("linear", make_pipeline(preprocessing(X, dense=False), LogisticRegression()))]
    members += [(name, make_pipeline(preprocessing(X), *screen, m)) for name, m in models.items()]
    model = StackingClassifier(members, cv=6, n_jobs=2).fit(X, y)
with step("finalize"):
    joblib.dump(model, "model.joblib")

with step("evaluate"):
    truth, scores = test_y.to_numpy(), model.predict_proba(test_X)[:, 1]
    results["auc"] = metrics.roc_auc_score(truth, scores)
    rng = np.random.default_rng(0)
    for _ in range(np.clip(5_000_000 // len(truth), 200, 1000)):
        rows = rng.integers(len(truth), size=len(truth))
        metrics.roc_auc_score(truth[rows], scores[rows])
        metrics.accuracy_score(truth[rows], scores[rows] > 0.5)
    metrics.RocCurveDisplay.from_predictions(truth, scores)
    save("roc")
    metrics.ConfusionMatrixDisplay.from_predictions(truth, scores > 0.5)
    save("confusion")

with step("diagnose"):
    few, importances = X[:4500], {}
    for name in X.columns[:60]:
        shuffled = (few.assign(**{name: rng.permutation(few[name])}) for _ in range(3))
        importances[name] = np.mean([model.score(rows, y[:4500]) for rows in shuffled])
    pd.Series(importances).plot.barh()
    save("importances")
    sizes, *curves = learning_curve(members[1][1], X[:6000], y[:6000], cv=6, n_jobs=2)
    plt.plot(sizes, np.mean(curves, axis=2).T)
    save("learning")

with step("explore"):
    summary = X.describe(include="all").T
    if len((numbers := X.select_dtypes("number")).columns):
        numbers.iloc[:, :30].corr()
        numbers.iloc[:5000, :12].hist()
        save("histograms")
        pd.plotting.scatter_matrix(numbers.iloc[:5000, :5])
        save("scatter")

with step("cluster"):
    matrix = preprocessing(X).fit_transform(X[:50_000], y[:50_000])
    silhouettes = [
        metrics.silhouette_score(matrix, KMeans(k).fit_predict(matrix), sample_size=3000)
        for k in range(2, 9)
    ]
    plt.plot(silhouettes)
    save("silhouettes")

with step("pca"):
    plane = make_pipeline(preprocessing(X), PCA(20)).fit_transform(X, y)
    plt.scatter(*plane[:5000, :2].T, c=y[:5000])
    save("plane")
    for count in range(1, 21):
        reduced = make_pipeline(PCA(count), LogisticRegression())
        cross_val_score(reduced, matrix[:12_500], y[:12_500], n_jobs=2)

with step("report"):
    Path("report.html").write_text(summary[:40].to_html())

with step("tabstudy predict"):
    new = read(sys.argv[1]).drop(columns="y")
    pd.DataFrame(joblib.load("model.joblib").predict_proba(new)).to_csv("out.csv")

print(json.dumps(results))
