"""Standard errors for unpenalised linear and logistic regression."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtr

from tabstudy.features.preprocessor import Preprocessor
from tabstudy.features.recipes import is_unpenalised

MOST_TERMS = 500


def inference(
    preprocessor: Preprocessor,
    estimator: Any,
    features: pd.DataFrame,
    y: np.ndarray,
    estimates: np.ndarray,
) -> dict[str, np.ndarray]:
    """Columns for the intercept and then each term. `estimates` are in the user's units.

    Rows are taken to be independent, and the terms to have been chosen beforehand. A term that
    others add up to has no standard error.
    """
    units = preprocessor.original_units()
    if (
        not is_unpenalised(estimator)
        or units is None
        or len(estimates) > min(MOST_TERMS, len(y) - 1)
    ):
        return {}
    X = preprocessor.transform(features)
    design = np.column_stack([np.ones(len(y)), X.toarray() if hasattr(X, "toarray") else X])
    logistic = hasattr(estimator, "predict_proba")
    weights = estimator.predict_proba(X).prod(axis=1) if logistic else np.ones(len(y))
    sizes = np.sqrt((design**2).sum(axis=0)).clip(1e-300)
    _, values, axes = np.linalg.svd(design / sizes * np.sqrt(weights)[:, None], full_matrices=False)
    real = values > 1e-7 * values[0]
    # Each row turns the fitted weights into one estimate in the user's units.
    convert = np.diag(np.append(1, 1 / units[1]))
    convert[0, 1:] = -units[0] / units[1]
    along = convert / sizes @ axes.T
    errors = np.sqrt(((along[:, real] / values[real]) ** 2).sum(axis=1))
    errors[(along[:, ~real] ** 2).sum(axis=1) > 1e-10 * (along**2).sum(axis=1)] = np.nan
    if logistic:
        return {"std_error": errors, "p_value": 2 * ndtr(-np.abs(estimates / errors))}
    freedom = len(y) - real.sum()
    errors *= np.sqrt(((y - estimator.predict(X)) ** 2).sum() / freedom)
    return {"std_error": errors, "p_value": 2 * stdtr(freedom, -np.abs(estimates / errors))}
