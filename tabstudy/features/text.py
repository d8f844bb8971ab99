"""Free text: word weights, reduced by latent semantic analysis (LSA) for dense models."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from tabstudy.features.params import TextParams

MOST_WORDS, TOP_WORDS = 30_000, 8


class TextEncoder:
    def __init__(self, params: TextParams, *, words: bool, seed: int) -> None:
        # A copy, since a pickle would tell whether this is the very object that a recipe holds.
        self.params, self.words, self.seed = params.model_copy(), words, seed
        self.names: list[str] = []
        self.axes: np.ndarray | None = None

    def fit_transform(self, column: pd.Series) -> Any:
        # Tables without text need not wait for these imports.
        from sklearn.decomposition import TruncatedSVD
        from sklearn.feature_extraction.text import TfidfVectorizer

        weighted = self.params.weighting == "tfidf"
        self.vectorizer = TfidfVectorizer(
            token_pattern=self.params.pattern,
            stop_words=self.params.stop_words,
            min_df=self.params.min_documents,
            max_df=self.params.max_share,
            max_features=MOST_WORDS,
            use_idf=weighted,
            norm="l2" if weighted else None,
        )
        try:
            weights = self.vectorizer.fit_transform(_documents(column))
        except ValueError:  # no word is left, so the column says nothing
            return self.transform(column)
        vars(self.vectorizer).pop("_stop_words_id", None)  # a memory address, new on each run
        # NumPy's integers take several times as long to pickle as Python's.
        self.vectorizer.vocabulary_ = {
            word: int(at) for word, at in self.vectorizer.vocabulary_.items()
        }
        self.names = self.vectorizer.get_feature_names_out().tolist()
        if not self.words and min(weights.shape) > self.params.components:
            lsa = TruncatedSVD(self.params.components, random_state=self.seed).fit(weights)
            # One factor for all axes keeps their proportions. It gives a full column the size of
            # a scaled number, and a nearly empty one less.
            size = np.sqrt(column.notna().mean() / lsa.explained_variance_.max())
            self.axes = (lsa.components_.T * size).astype(np.float32)
            self.names = [f"topic {number + 1}" for number in range(self.params.components)]
        return self._reduced(weights)

    def transform(self, column: pd.Series) -> Any:
        if not self.names:
            return np.empty((len(column), 0))
        return self._reduced(self.weights(column))

    def weights(self, column: pd.Series) -> Any:
        """The vectorizer's own `transform`, from words that were counted once for all models."""
        counts, words = _counted(_documents(column), self.params.pattern, self.params.stop_words)
        vocabulary = self.vectorizer.vocabulary_
        places = np.array([vocabulary.get(word, -1) for word in words], dtype=np.int32)
        known = counts[:, places >= 0]
        parts = (known.data, places[places >= 0][known.indices], known.indptr)
        weights = sparse.csr_matrix(parts, (len(column), len(vocabulary))).sorted_indices()
        if self.params.weighting != "tfidf":
            return weights
        weights.data *= self.vectorizer.idf_[weights.indices]
        return normalize(weights, copy=False)

    def top_words(self, weights: np.ndarray) -> pd.Series:
        words = pd.Series(np.ravel(weights), self.vectorizer.get_feature_names_out())
        return words.iloc[np.argsort(-words.abs().to_numpy(), kind="stable")[:TOP_WORDS]]

    def is_telling(self) -> np.ndarray:
        """False for words such as "the", which help a model but tell a reader nothing."""
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        return ~pd.Index(self.vectorizer.get_feature_names_out()).isin(ENGLISH_STOP_WORDS)

    def topics(self) -> pd.DataFrame:
        """The heaviest words of each LSA component, out of `terms` in all."""
        axes = np.empty((0, 0)) if self.axes is None else self.axes.T
        tops = {at: self.top_words(axis / np.linalg.norm(axis)) for at, axis in enumerate(axes, 1)}
        table = pd.concat(tops, names=["topic", "word"]).reset_index(name="weight")
        return table.assign(terms=len(axes[0]))

    def _reduced(self, weights: Any) -> Any:
        if self.axes is not None:
            return weights @ self.axes
        return weights if self.words else weights.toarray()


def _documents(column: pd.Series) -> tuple[str, ...]:
    return tuple(column.astype("str").fillna("").tolist())


@lru_cache(maxsize=8)
def _counted(
    documents: tuple[str, ...], pattern: str, stop_words: str | None
) -> tuple[Any, list[str]]:
    """An ensemble of fold models would otherwise split the same rows into words dozens of times."""
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(token_pattern=pattern, stop_words=stop_words, dtype=np.float64)
    try:
        return counter.fit_transform(documents), counter.get_feature_names_out().tolist()
    except ValueError:  # they hold no word
        return sparse.csr_matrix((len(documents), 0)), []
