import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from tabstudy.audit.audit import audit
from tabstudy.audit.findings import with_advice
from tabstudy.columns.target import Target
from tabstudy.core.errors import StudyError
from tests.support import DATA, Project, customers, needs_data, read

RNG = np.random.default_rng(0)
BASE = customers(600)
CHURNED = (BASE["churn"] == "yes").to_numpy()
OTHER = RNG.random(600) < 0.5


def found_in(table, target, sure=True):
    table = table.astype(dict.fromkeys(table.select_dtypes("str"), "category"))
    labels = table[target]
    classes = sorted(set(labels.tolist())) if labels.nunique() <= 10 else []
    task = {0: "regression", 2: "binary"}.get(len(classes), "multiclass")
    found = audit(table.sample(frac=0.8, random_state=0), Target(target, task, classes))
    return {finding.column: finding.trouble for finding in reversed(found) if finding.sure == sure}


@pytest.mark.parametrize(
    ("target", "column", "trouble"),
    [
        ("churn", np.arange(600), "identifier"),
        ("churn", RNG.permutation(600) + 5000, "identifier"),
        ("churn", np.arange(600) * 7 + 5000, "identifier"),
        ("churn", [f"C-{at}" for at in range(600)], "identifier"),
        ("churn", RNG.integers(10**17, 10**18, 600), "identifier"),
        ("churn", 7, "constant"),
        ("churn", np.nan, "constant"),
        ("churn", np.where(CHURNED, "left", "stayed"), "leak"),
        ("churn", np.where(CHURNED, RNG.random(600), np.nan), "leak"),
        ("churn", np.where(CHURNED, RNG.choice(["price", "moved"], 600), "none"), "leak"),
        (
            "churn",
            pd.to_datetime(np.where(CHURNED, RNG.integers(99, size=600), np.nan), unit="D"),
            "leak",
        ),
        ("spend", np.exp(BASE["spend"] / 50), "leak"),
        ("spend", BASE["spend"].round() * 1.2, "leak"),
        ("churn", np.where(OTHER, -9999, RNG.normal(size=600)), "missing code"),
        ("churn", np.where(OTHER, 999, RNG.integers(20, size=600)), "missing code"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_sure_case_is_found_and_nothing_else(target, column, trouble):
    assert found_in(BASE.assign(extra=column), target) == {"extra": trouble}


@pytest.mark.parametrize(
    ("name", "column", "trouble"),
    [
        ("Year", np.arange(1400, 2000), "time"),
        ("start_day", np.arange(600) * 7, "time"),
        ("population", np.sort(np.random.default_rng(1).choice(10**6, 600, False)), "identifier"),
    ],
)
def test_what_the_table_is_sorted_by_is_only_doubted(name, column, trouble):
    table = BASE.assign(**{name: column})
    assert found_in(table, "churn") == {}
    assert found_in(table, "churn", sure=False) == {name: trouble}


def test_a_doubt_comes_with_advice_and_ends_when_it_is_taken_or_dismissed(tmp_path):
    project = Project.bare(tmp_path, BASE.assign(year=np.arange(1400, 2000)), "churn").stages()
    assert "If the model is for later rows, name it in split.time," in project.text(
        "reports/report.html"
    )
    for time, allow in [("year", []), (None, ["year"])]:
        project.set({"split.time": time, "audit.allow": allow}).stages("split", "audit")
        assert not project.table("reports/audit/findings.csv")["in_force"].any()


def test_the_column_of_a_split_by_group_is_doubted_as_a_feature(tmp_path):
    table = BASE.assign(town=[f"t{at % 50}" for at in range(600)])
    project = Project.bare(tmp_path, table, "churn", split={"group": "town"})
    project.stages("ingest", "clean", "split")
    for exclude, doubted in [([], ["group"]), (["town"], [])]:
        project.set({"features.exclude": exclude}).stages("audit")
        found = project.table("reports/audit/findings.csv")
        assert found.loc[found["in_force"], "trouble"].tolist() == doubted


def test_flags_that_together_give_the_class():
    table = BASE.assign(paused=1 * (~CHURNED & OTHER), active=np.where(~CHURNED & ~OTHER, "Y", "N"))
    assert found_in(table, "churn") == {"paused": "leak", "active": "leak"}


def test_parts_of_a_sum_and_the_result_of_a_product():
    part, count = (BASE["spend"] * RNG.random(600)).round(2), RNG.integers(1, 30, 600)
    assert set(found_in(BASE.assign(a=part, b=BASE["spend"] - part), "spend")) == {"a", "b"}
    assert set(found_in(BASE.assign(count=count, total=count * BASE["spend"]), "spend")) == {
        "total"
    }


def test_vote_shares_behind_a_label():
    votes = RNG.dirichlet([1, 1, 0.2], 600)
    table = BASE.assign(
        churn=1 * (votes[:, 0] + RNG.normal(0, 0.05, 600) > 0.5), a=votes[:, 0], b=votes[:, 1]
    )
    assert found_in(table, "churn") == {"a": "leak", "b": "leak"}


def test_a_nearly_perfect_column_is_only_doubted():
    table = BASE.assign(extra=CHURNED ^ (np.arange(600) % 70 == 0))
    assert (found_in(table, "churn"), found_in(table, "churn", sure=False)) == (
        {},
        {"extra": "leak"},
    )


def test_a_table_whose_only_columns_are_names():
    table = pd.DataFrame({"code": [f"c{at}" for at in range(600)], "spend": BASE["spend"]})
    assert found_in(table, "spend") == {"code": "identifier"}


def test_a_subtype_of_the_target_is_a_leak_and_no_entity():
    kinds = np.where(OTHER, np.arange(600) % 40, np.arange(600) % 2)
    table = BASE.assign(kind=[f"k{at}" for at in kinds], churn=kinds % 2)
    assert found_in(table, "churn") == {"kind": "leak"}


def test_an_entity_is_found_by_its_name_or_by_its_fixed_label():
    people = RNG.integers(100, size=600)
    assert found_in(BASE.assign(patient_id=people), "churn") == {"patient_id": "entity"}
    assert found_in(BASE.assign(who=[f"p{at}" for at in people], churn=people % 2), "churn") == {
        "who": "entity"
    }


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "diabetes"])
def test_strong_honest_predictors_stay(name):
    assert found_in(getattr(datasets, f"load_{name}")(as_frame=True).frame, "target") == {}


def test_a_clean_gap_in_a_small_table_is_not_called_a_leak():
    iris = datasets.load_iris(as_frame=True).frame
    assert found_in(iris.assign(target=1 * (iris["target"] == 0)), "target") == {}


@needs_data
@pytest.mark.parametrize(
    "path", sorted((DATA / "benchmark").glob("*.csv")), ids=lambda path: path.stem
)
def test_no_honest_column_of_a_benchmark_table_is_dropped(path):
    table = read(path)[0]
    assert len(table) == len(pd.read_csv(path))
    assert set(found_in(table, table.columns[-1]).values()) <= {"missing code"}


def test_the_stage_stops_on_a_leak_until_it_is_left_out_or_allowed(tmp_path):
    project = Project.bare(tmp_path, BASE.assign(left=1 * CHURNED), "churn").stages(
        "ingest", "clean", "split"
    )
    with pytest.raises(
        StudyError, match=r"'left' restates the target\n.*features\.exclude.*audit\.allow"
    ):
        project.stages("audit")
    for exclude, allow, in_force in [(["left"], [], False), ([], ["left"], True)]:
        project.set({"features.exclude": exclude, "audit.allow": allow}).stages("audit")
        assert project.table("reports/audit/findings.csv")["in_force"].tolist() == [in_force]


NUMBERS = np.random.default_rng(2).integers(1, 3000, 600)
DAYS = pd.Series(pd.to_datetime(NUMBERS * 7, unit="D"))


@pytest.mark.parametrize(
    ("target", "column"),
    [
        (
            NUMBERS // 9,
            pd.Categorical([f"{'CM'[n % 2]}{n // 9}{'AB'[n % 3 % 2]}" for n in NUMBERS]),
        ),
        (NUMBERS * 1.0, [f"Lot {at} of the sale went for ${n:,}." for at, n in enumerate(NUMBERS)]),
        (BASE["plan"], [f"Call {at} about {plan.title()}" for at, plan in enumerate(BASE["plan"])]),
        (DAYS.dt.day, DAYS),
    ],
    ids=["a code", "a price in a text", "a class in a text", "a part of a date"],
)
def test_a_column_that_spells_out_the_target_is_a_leak(target, column):
    def leaks(column):
        table = pd.DataFrame({"y": target, "extra": column})
        classes = sorted(set(target)) if table["y"].nunique() == 3 else []
        found = audit(table, Target("y", "multiclass" if classes else "regression", classes))
        return [finding.sure for finding in found if finding.trouble == "leak"]

    column = pd.Series(column)
    shuffled = column.sample(frac=1, random_state=1).reset_index(drop=True)
    assert any(leaks(column))
    assert leaks(column.mask(column.index % 10 == 0, shuffled)) == [False]
    assert leaks(shuffled) == []


MONTHS = np.tile(np.arange(60), 10)


@pytest.mark.parametrize(
    ("name", "column", "doubted"),
    [
        ("sold", pd.to_datetime(MONTHS * 30, unit="D"), True),
        ("saleYear", 2000 + MONTHS // 12, True),
        ("date_of_birth", pd.to_datetime(MONTHS * 30, unit="D"), False),
        ("year_built", 2000 + MONTHS // 12, False),
    ],
)
def test_a_time_is_doubted_only_if_the_target_changes_with_it(name, column, doubted):
    steady = BASE.assign(**{name: column})
    rising = steady.assign(spend=steady["spend"] + MONTHS)
    assert found_in(steady, "spend", sure=False) == {}
    assert found_in(rising, "spend", sure=False) == ({name: "time"} if doubted else {})


def test_columns_with_the_same_doubt_share_a_line():
    doubts = [("a", "recurs", "entity"), ("day", "rises", "time"), ("b", "recurs", "entity")]
    first, second = with_advice(doubts)
    assert first.startswith("'a' recurs. If ") and first.endswith("The same goes for 'b'.")
    assert second.startswith("'day' rises. If ") and "same" not in second


@pytest.mark.parametrize(("name", "hinted"), [("Film {}", True), ("F-{}", False)])
def test_names_of_several_words_come_with_the_way_to_use_them(name, hinted):
    table = BASE[["spend"]].assign(title=pd.Categorical([*map(name.format, range(600))]))
    (found,) = audit(table, Target("spend", "regression", []))
    assert found.trouble == "identifier" and ("ingest.texts" in found.reason) == hinted
