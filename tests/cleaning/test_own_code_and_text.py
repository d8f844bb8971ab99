import numpy as np
import pandas as pd
import pytest

from tabstudy.core.errors import StudyError
from tests.support import TO_MODEL, Project, customers

CODE = """
def decade(table, size):
    return table.assign(decade=table["age"] // size, plan=table["plan"].str[0])

def centred(table):
    return table[["age"]] - table["age"].mean()

def shorter(table):
    return table[1:]
"""


def with_function(path, name, **step):
    steps = [{"step": "function", "function": name} | step]
    project = Project.bare(
        path, customers(), "churn", clean={"steps": steps}, features={"use": ["decade", "plan"]}
    )
    (path / "requirements.txt").touch()
    for name in ("custom/mine.py", "loose.py"):
        (path / name).parent.mkdir(exist_ok=True)
        (path / name).write_text(CODE)
    return project.stages("ingest")


def stage(name):
    """In a process of its own, which imports this project's custom/."""
    return (
        "python",
        "-c",
        f"import sys; sys.path.insert(0, ''); import stages.{name} as s; s.run_stage(s.main)",
    )


def test_a_users_function_cleans_the_study_and_new_rows(tmp_path):
    project = with_function(
        tmp_path, "custom.mine.decade", columns=["age", "plan"], params={"size": 10}
    )
    (tmp_path / "custom/__init__.py").touch()
    for name in [*TO_MODEL[1:], "evaluate"]:
        project.run(*stage(name))
    assert (
        project.table("data/clean.parquet")["decade"].tolist()
        == (customers()["age"] // 10).tolist()
    )
    scored = project.table("data/scored.parquet")
    customers().loc[scored.index, ["plan", "age"]].to_csv(tmp_path / "new.csv", index=False)
    project.run("tabstudy", "predict", "new.csv", "--out", "out.csv")
    np.testing.assert_allclose(
        project.table("out.csv")["probability_yes"], scored["probability_yes"]
    )


@pytest.mark.parametrize(
    ("function", "message"),
    [
        ("custom.mine.centred", "must come from that row alone"),
        ("custom.mine.shorter", "the same rows"),
        ("custom.mine.decade", "failed (TypeError"),
        ("loose.shorter", "move 'loose' into custom/"),
    ],
)
def test_a_function_that_leaks_fails_or_is_untracked_is_refused(tmp_path, function, message):
    project = with_function(tmp_path, function)
    (tmp_path / "custom/__init__.py").touch()
    assert message in project.fail(*stage("clean"))


TOPICS = [["mice", "traps", "droppings", "pest"], ["sink", "soap", "towels", "hands"]]
RNG = np.random.default_rng(0)
NOTES = pd.DataFrame(
    {
        "n": range(60),
        "notes": [
            " | ".join(
                f"{code}. {'the ' * code}{' '.join(RNG.choice(TOPICS[code], 6))}" for code in (0, 1)
            )
            for _ in range(60)
        ],
    }
)
STEPS = [
    {"step": "split_rows", "column": "notes", "separator": "|"},
    {"step": "extract", "column": "notes", "name": "code", "pattern": r"^(\d+)\."},
    {"step": "keep", "where": "n > 0"},
]


def test_a_text_study_without_a_target_runs_every_stage(tmp_path, capsys):
    features = {"use": ["notes"], "text": {"components": 3}}
    project = Project.bare(
        tmp_path,
        NOTES,
        None,
        clean={"steps": STEPS},
        features=features,
        cluster={"k": 2, "compare_with": "code"},
    )
    assert project.stages().table("reports/clean/ledger.csv")["rows_after"].tolist() == [
        120,
        120,
        118,
    ]
    assert project.table("data/removed.parquet")["n"].tolist() == [0, 0]
    assert project.table("data/train.parquet")["code"].tolist() == ["0", "1"] * 59
    assert capsys.readouterr().out.count("has nothing to do") == 5
    assert project.metric("cluster.ari") == 1
    words = project.table("reports/cluster/centroids.csv")["notes"].str.split()
    assert sorted(map(sorted, words)) == sorted(map(sorted, TOPICS))
    assert "has no target" in project.text("reports/report.html")


def test_splitting_cells_into_rows_needs_a_study_without_a_target(tmp_path):
    with pytest.raises(StudyError, match="without a target"):
        Project.bare(tmp_path, NOTES, "n", clean={"steps": STEPS}).stages("ingest", "clean")
