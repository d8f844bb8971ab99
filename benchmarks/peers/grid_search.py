"""The galaxy tree and forest grids as a plain scikit-learn script: TRAIN.parquet PARAMS.yaml."""

import sys
from pathlib import Path
from pkgutil import resolve_name

import joblib
import pandas as pd
import yaml
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import Pipeline

params = yaml.safe_load(Path(sys.argv[2]).read_text())
train, seed = pd.read_parquet(sys.argv[1]), params["seed"]
X, y = train[params["features"]["use"]].to_numpy(), (train["shape"] == "spiral").to_numpy(int)
for name in params["tune"]["use"]:
    model = params["tune"]["models"][name]
    estimator = resolve_name(model["estimator"])(random_state=seed)
    search = GridSearchCV(
        Pipeline([("impute", SimpleImputer(strategy="median")), ("model", estimator)]),
        {f"model__{key}": values for key, values in model["grid"].items()},
        cv=StratifiedKFold(10, shuffle=True, random_state=seed),
        n_jobs=2,
    ).fit(X, y)
    joblib.dump(search.best_estimator_, f"{name}.joblib")
    print(search.best_score_)
