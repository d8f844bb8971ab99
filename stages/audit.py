"""Check the training rows, and stop the run if a feature leaks the target."""

import pandas as pd

from tabstudy.audit.audit import audit, findings_table, in_force, refuse_leaks
from tabstudy.audit.params import AuditParams
from tabstudy.columns.target import Target
from tabstudy.core.files import read_json, write_csv, write_json
from tabstudy.core.params import load_params
from tabstudy.core.stage import run_stage
from tabstudy.core.text import counted
from tabstudy.features.params import FeatureParams, feature_names
from tabstudy.splitting.params import SplitParams


def main() -> None:
    train = pd.read_parquet("data/train.parquet")
    target = Target(**read_json("data/target.json"))
    features = feature_names(train.columns, target.column, load_params(FeatureParams))
    split, allowed = load_params(SplitParams), load_params(AuditParams).allow

    findings = audit(train, target, split.group if split.by == "group" else [])
    open_ones = in_force(findings, features, target.column, split.by, allowed)
    refuse_leaks(open_ones, allowed)

    write_csv("reports/audit/findings.csv", findings_table(findings, open_ones))
    names = [found.column for found in findings if found.names_rows]
    write_json("data/identifiers.json", names)
    if open_ones:
        print(f"{counted(len(open_ones), 'finding')} to check, in reports/audit/findings.csv.")


if __name__ == "__main__":
    run_stage(main)
