"""The `clean` and `target` sections."""

from typing import Annotated, Literal

from pydantic import Field

from tabstudy.cleaning.functions import Function
from tabstudy.cleaning.history import History
from tabstudy.cleaning.steps import (
    Bin,
    Deduplicate,
    Derive,
    DropMissing,
    Keep,
    MissingCodes,
    Recode,
    Unlabelled,
)
from tabstudy.cleaning.texts import Extract, SplitRows
from tabstudy.core.params import Label, Section, Several, option

Step = Annotated[
    Keep
    | Unlabelled
    | DropMissing
    | Deduplicate
    | MissingCodes
    | Recode
    | Derive
    | Bin
    | Extract
    | History
    | Function
    | SplitRows,
    Field(discriminator="step"),
]


class CleanParams(Section):
    """Cleaning. reports/clean/ledger.csv counts the rows before and after each step."""

    key = "clean"

    steps: Several[Step] = option(
        [],
        """Run in order. Conditions and expressions are SQL: "column name", 'text'.
Any step can say `why`. Quote a value that holds a comma. Under `steps:`, write lines like:
  - {step: missing_codes, codes: [-9999], columns: [age]}   (no columns: all of them)
  - {step: keep, where: age >= 18}
  - {step: unlabelled, where: status = 'open'}   (set aside, to be predicted)
  - {step: drop_missing, columns: [age]}
  - {step: deduplicate, columns: [id]}
  - {step: recode, columns: [plan], rules: [{old: [gold, silver], new: paid}]}
  - {step: derive, name: bmi, expression: weight / height ^ 2}
  - {step: bin, column: age, name: age_band, edges: [30, 60]}
  - {step: extract, column: note, name: code, pattern: '^([0-9]+)'}
  - {step: history, name: visits, by: [patient], time: date, stat: count}
  - {step: function, function: custom.cleaning.tidy, columns: [name]}
  - {step: split_rows, column: tags, separator: '|'}   (only without a target)""",
    )


class TargetParams(Section):
    """What to predict."""

    key = "target"

    column: str | None = option(
        ...,
        "Rows where it is empty are set aside, to be predicted. With null the table is only "
        "explored, clustered and reduced.",
    )
    task: Literal["auto", "classification", "regression"] = option(
        "auto",
        "classification or regression. With auto, labels and a few whole numbers are classes.",
    )
    positive: Label | None = option(
        None, "The class to detect, of two. With null: yes, true, the larger number, or the rarer."
    )
