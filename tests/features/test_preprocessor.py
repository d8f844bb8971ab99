import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

from tabstudy.features.params import FeatureParams, TextParams
from tabstudy.features.preprocessor import Preprocessor
from tabstudy.features.recipes import recipe_for
from tabstudy.features.text import TextEncoder


def preprocessor(estimator=None, **params):
    return Preprocessor(recipe_for(estimator or SVC(), FeatureParams(**params)), "binary", 0)


@pytest.mark.parametrize(("scale", "scaler"), [("auto", StandardScaler), ("minmax", MinMaxScaler)])
def test_numbers_are_imputed_and_scaled_by_the_training_rows(scale, scaler):
    train = pd.DataFrame({"a": [1, 2, np.nan, 10, 4], "b": [5.0, 5, 5, 5, 5]})
    new = pd.DataFrame({"a": [np.nan, 100], "b": [7, np.nan]})
    imputer = SimpleImputer(strategy="median").fit(train)
    expected = scaler().fit(imputer.transform(train)).transform(imputer.transform(new))
    fitted = preprocessor(scale=scale).fit(train)
    np.testing.assert_allclose(fitted.transform(new), np.column_stack([expected, [1, 0]]))
    assert fitted.names_ == ["a", "b", "a is missing"]


def test_boosting_sees_missing_cells_as_they_are():
    found = preprocessor(HistGradientBoostingClassifier()).fit_transform(
        pd.DataFrame({"a": [1, np.inf, 3]})
    )
    np.testing.assert_array_equal(found, [[1], [np.nan], [3]])


def test_rare_and_unseen_levels_get_no_column():
    fitted = preprocessor().fit(pd.DataFrame({"c": pd.Categorical([*"aabbz", None, None])}))
    assert fitted.names_ == ["c = (missing)", "c = a", "c = b"]
    found = fitted.transform(pd.DataFrame({"c": ["b", "z", "new", None]}))
    assert found.tolist() == [[0, 0, 1], [0, 0, 0], [0, 0, 0], [1, 0, 0]]


def test_thousands_of_levels_stay_narrow_and_hide_each_rows_own_label():
    rng = np.random.default_rng(0)
    levels = rng.integers(2000, size=6000)
    table = pd.DataFrame({"c": pd.Categorical(levels.astype(str))})
    for y, least, most in [(rng.integers(2, size=6000), 0.46, 0.54), (levels % 2, 0.95, 1)]:
        encoder = preprocessor()
        matrix = encoder.fit_transform(table, y)
        assert matrix.shape[1] == 34
        assert least < roc_auc_score(y, matrix[:, encoder.names_.index("c (target mean)")]) <= most


def test_dates_become_calendar_parts():
    table = pd.DataFrame({"d": pd.to_datetime(["1970-02-03 06:30"])})
    np.testing.assert_allclose(
        preprocessor(scale="none").fit_transform(table), [[33 + 6.5 / 24, 2, 3, 1, 6.5]]
    )


def test_text_is_sparse_words_for_linear_models_and_topics_for_others():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"t": [" ".join(f"w{at}" for at in rng.integers(80, size=9)) for _ in range(200)]}
    )
    words = preprocessor(LogisticRegression()).fit_transform(table)
    assert sparse.issparse(words) and words.shape == (200, 80)
    assert preprocessor(text={"components": 7}).fit_transform(table).shape == (200, 7)


def test_text_of_only_stop_words_adds_no_column():
    table = pd.DataFrame({"x": [1.0, 2, 3], "t": ["the of and"] * 3})
    assert preprocessor(text={"stop_words": "english"}).fit(table).transform(table).shape == (3, 1)


def test_a_selector_keeps_names_and_units():
    table = pd.DataFrame({"noise": [1.0, 2, 2, 1], "signal": [0.0, 1, 10, 11]})
    step = {"estimator": "sklearn.feature_selection.SelectKBest", "params": {"k": 1}}
    fitted = preprocessor(steps=[step]).fit(table, np.array([0, 0, 1, 1]))
    assert fitted.names_ == ["signal"]
    np.testing.assert_allclose(fitted.original_units(), [[5.5], [table["signal"].std(ddof=0)]])


@given(
    st.lists(st.text("ab É.", max_size=12), min_size=1, max_size=6),
    st.sampled_from(["tfidf", "counts"]),
)
def test_the_weights_of_new_text_are_the_vectorizers_own(documents, weighting):
    encoder = TextEncoder(TextParams(weighting=weighting, min_documents=1), words=True, seed=0)
    encoder.fit_transform(pd.Series(["ab aa ab", "bb éa", "aa ba", "aab"]))
    found = encoder.transform(pd.Series(documents))
    assert (found != encoder.vectorizer.transform(documents)).nnz == 0


def test_a_levels_share_of_a_class_is_named_for_that_class():
    towns = pd.DataFrame({"town": pd.Categorical(np.arange(400) % 40)})
    y = np.array([0, 2, 3, 3])[np.arange(400) % 4]  # no row is of class b
    encoder = Preprocessor(recipe_for(SVC(), FeatureParams()), "multiclass", 0, list("abcd"))
    matrix = encoder.fit_transform(towns, y)
    assert ((matrix[:, encoder.names_.index("town (share of c)")] > 0) == (y == 2)).all()
