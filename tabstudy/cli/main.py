"""The commands and their options. Each imports the library as it runs, so --help is instant."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option
from typer.core import TyperCommand

from tabstudy.core.errors import StudyError, plain_output
from tabstudy.core.root import project_root
from tabstudy.core.text import listing

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


class _Command(TyperCommand):
    """Words left over are most often the rest of a name with a space in it."""

    allow_extra_args = True

    def invoke(self, ctx: Any) -> Any:
        if ctx.args:
            raise StudyError(
                f"Did not expect {listing(ctx.args)}. Put quotes around a path or a name that has "
                f"spaces, or see `tabstudy {self.name} --help`."
            )
        return super().invoke(ctx)


command = partial(app.command, cls=_Command)
ModelOption = Annotated[
    Path | None, Option(help="A saved model other than this study's. Load only one that you trust.")
]


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"tabstudy {version('tabstudy')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """One table and one target in, a reproducible machine-learning study out.

    \b
      tabstudy init churn --data customers.csv --target Churn
      cd churn
      dvc repro
    """


@command()
def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="The project's folder.")],
    data: Annotated[Path | None, Option(help="Your table, as it was saved.")] = None,
    target: Annotated[str | None, Option(help="The column to predict.")] = None,
    no_target: Annotated[
        bool, Option("--no-target", help="Only explore, cluster and reduce.")
    ] = False,
    test_data: Annotated[Path | None, Option(help="A fixed test set.")] = None,
    task: Annotated[
        Literal["classification", "regression"] | None,
        Option(help="Found from the target if not given."),
    ] = None,
    no_header: Annotated[
        bool, Option("--no-header", help="The columns are column_1, column_2, ...")
    ] = False,
    decimal: Annotated[Literal[".", ","] | None, Option(help="The decimal mark.")] = None,
    date_order: Annotated[
        Literal["day_first", "month_first"] | None, Option(help="Settles 01/02/2024.")
    ] = None,
    encoding: Annotated[str | None, Option(help="If not UTF-8, UTF-16 or Windows-1252.")] = None,
    sheet: Annotated[str | None, Option(help="A workbook's sheet, or a zip's file.")] = None,
    study: Annotated[str | None, Option(help="A ready-made study instead of --data.")] = None,
) -> None:
    """Make a project for a table, or for a ready-made study.

    \b
      tabstudy init churn --data customers.csv --target Churn
      tabstudy init prices --data "house sales.xlsx" --target "Sale price"
      tabstudy init galaxies --study galaxies
    """
    from tabstudy.cli import setup

    reading = {
        "header": False if no_header else None,
        "decimal": decimal,
        "date_order": date_order,
        "encoding": encoding,
        "sheet": sheet,
    }
    if study and not (data or target or test_data):
        setup.start_study(folder, study)
    elif data and bool(target) != no_target and not study:
        setup.start_project(folder, data, test_data, target, task or "auto", reading)
    else:
        raise StudyError(
            "Name your table with --data FILE and the column to predict with --target COLUMN (or "
            "pass --no-target). For a ready-made study, give --study NAME alone."
        )


@command()
def use(name: Annotated[str, Argument(help="Such as galaxies.")]) -> None:
    """Replace params.yaml with a ready-made study's.

    \b
      tabstudy use digits
      dvc repro
    """
    from tabstudy.project.studies import use_study

    os.chdir(project_root())
    use_study(name)
    print(f"params.yaml is now the {name} study. Run `dvc repro`.")


@command()
def upgrade() -> None:
    """Move this project to the installed tabstudy, keeping your edits.

    \b
      tabstudy upgrade
      dvc repro
    """
    from tabstudy.project.upgrade import upgrade

    os.chdir(project_root())
    changes = upgrade()
    print(*changes, "Run `dvc repro`, then commit." if changes else "Already up to date.", sep="\n")


@command()
def predict(
    file: Annotated[Path, Argument(help="New rows, in any format that ingest reads.")],
    out: Annotated[Path, Option(help="The CSV file to write.")],
    explain: Annotated[
        bool, Option("--explain", help="Add the columns that moved each prediction most.")
    ] = False,
    model: ModelOption = None,
) -> None:
    """Predict each row of a file.

    \b
      tabstudy predict new.csv --out predictions.csv
      tabstudy predict new.xlsx --out reasons.csv --explain
    """
    from tabstudy.cli.models import model_path
    from tabstudy.cli.predicting import write_predictions

    write_predictions(model_path(model), file, out, explained=explain)


@command()
def evaluate(
    file: Annotated[Path, Argument(help="Later rows, with their labels.")],
    by: Annotated[str | None, Option(help="Also score each subgroup of this column.")] = None,
    model: ModelOption = None,
) -> None:
    """Score the frozen model on a later, labelled file.

    \b
      tabstudy evaluate later.csv
      tabstudy evaluate later.csv --by Contract
    """
    from tabstudy.cli.evaluating import print_scores
    from tabstudy.cli.models import model_path

    print_scores(model_path(model), file, by)


@command()
def compare(
    rev_a: Annotated[str, Argument(help="A commit or an experiment.")],
    rev_b: Annotated[str, Argument(help="Another.")] = "workspace",
    test: Annotated[bool, Option("--test", help="Take the final look, at the test rows.")] = False,
) -> None:
    """Say whether two runs really differ.

    \b
      tabstudy compare HEAD                 the last commit against the workspace
      tabstudy compare workspace trees      the workspace against an experiment
      tabstudy compare HEAD trees --test    on the test rows
    """
    from tabstudy.comparison.compare import compare
    from tabstudy.comparison.runs import Run

    os.chdir(project_root())
    print(compare(Run(rev_a), Run(rev_b), on_test=test))


def main() -> None:
    with plain_output():
        app()
