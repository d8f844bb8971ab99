import math

import pytest
from dvc.utils.serialize import parse_yaml
from hypothesis import given
from hypothesis import strategies as st

from tabstudy.cleaning.params import CleanParams
from tabstudy.clustering.params import ClusterParams
from tabstudy.core import yaml12
from tabstudy.core.errors import StudyError
from tabstudy.core.params import parse_section
from tabstudy.evaluation.params import EvaluateParams
from tabstudy.splitting.params import SplitParams
from tabstudy.tuning.params import TuneParams
from tests.support import TREE

SCALARS = "Yes no On off y true TRUE False null ~ 1e-3 1E5 1.e3 .5 -.5 1. "
SCALARS += "010 0o17 0x1F 1_000 12:30 +1 -0 .inf -.INF 1e 1.2.3 ="


@pytest.mark.parametrize("scalar", SCALARS.split()[:-1])
def test_scalars_read_as_dvc_reads_them(scalar):
    ours, theirs = yaml12.parse(f"a: {scalar}")["a"], parse_yaml(f"a: {scalar}", "params.yaml")["a"]
    assert (ours, type(ours)) == (theirs, type(theirs))


values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False).filter(math.isfinite)
    | st.sampled_from([*SCALARS.split(), "2024-01-31", "a: b", "#x", "[", "'"])
    | st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), max_size=8),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=4,
)


@given(values)
def test_written_values_read_back_in_both_parsers(value):
    text = f"a: {yaml12.inline(value)}"
    assert yaml12.parse(text)["a"] == value == parse_yaml(text, "params.yaml")["a"]


@pytest.mark.parametrize(
    ("model", "given", "message"),
    [
        (
            SplitParams,
            {"test_sise": 0.2},
            "split: unknown key 'test_sise'. Did you mean 'test_size'",
        ),
        (SplitParams, {"test_size": 20}, "split.test_size: input should be less than 1; got 20"),
        (EvaluateParams, {"threshold": "F1"}, "evaluate.threshold: .* a number, 'roc', 'f1', "),
        (EvaluateParams, {"threshold": 50}, "evaluate.threshold: .* equal to 1; got 50"),
        (SplitParams, {"method": "time"}, "needs a column in split.time"),
        (ClusterParams, {"k": "many"}, "cluster.k: input should be a valid integer"),
        (
            CleanParams,
            {"steps": [{"step": "keep"}]},
            "clean.steps.0.keep.where: this key is required",
        ),
        (CleanParams, {"steps": [{"step": "kep"}]}, "clean.steps.0: .*'keep'"),
        (TuneParams, {"use": "tre", "models": {"tree": TREE}}, "Did you mean 'tree'"),
        (TuneParams, {"models": {"baseline": TREE}}, "the name 'baseline' is taken"),
    ],
)
def test_a_mistake_names_its_key(model, given, message):
    with pytest.raises(StudyError, match=message):
        parse_section(model, {model.key: given})
