# ingest -> clean -> check -> split -+-> audit -> tune -+-> finalize -+-> evaluate -+
#                                    |                  |             +-> predict --+
#                                    |                  +-> diagnose ---------------+-> report
#                                    +-> explore, cluster, pca ---------------------+
#
# Metrics and plots are kept in git. They are declared as such on their stage, since
# `cache: false` under `outs` would turn DVC's run cache off.
stages:
  ingest:
    desc: Read the source into a typed table.
    cmd: python -m stages.ingest
    deps:
      - data/raw
      - custom
      - requirements.txt
      - stages/ingest.py
      - tabstudy/columns/kinds.py
      - tabstudy/core/errors.py
      - tabstudy/core/files.py
      - tabstudy/core/params.py
      - tabstudy/core/pin.py
      - tabstudy/core/stage.py
      - tabstudy/core/text.py
      - tabstudy/core/workers.py
      - tabstudy/core/yaml12.py
      - tabstudy/objects/imports.py
      - tabstudy/reading/cells.py
      - tabstudy/reading/columns.py
      - tabstudy/reading/dates.py
      - tabstudy/reading/delimited.py
      - tabstudy/reading/encoding.py
      - tabstudy/reading/formats.py
      - tabstudy/reading/grid.py
      - tabstudy/reading/header.py
      - tabstudy/reading/ingest.py
      - tabstudy/reading/limits.py
      - tabstudy/reading/numbers.py
      - tabstudy/reading/packing.py
      - tabstudy/reading/params.py
      - tabstudy/reading/schema.py
      - tabstudy/reading/sources.py
      - tabstudy/reading/tables.py
    params: [ingest]
    outs:
      - data/ingested.parquet
      - data/schema.json
    metrics:
      - metrics/ingest.json: {cache: false}

  clean:
    desc: Apply the cleaning steps and account for every row.
    cmd: python -m stages.clean
    deps:
      - custom
      - data/ingested.parquet
      - data/schema.json
      - requirements.txt
      - stages/clean.py
      - tabstudy/cleaning
      - tabstudy/columns
      - tabstudy/core/errors.py
      - tabstudy/core/files.py
      - tabstudy/core/params.py
      - tabstudy/core/pin.py
      - tabstudy/core/stage.py
      - tabstudy/core/text.py
      - tabstudy/core/workers.py
      - tabstudy/core/yaml12.py
      - tabstudy/objects
    params: [clean, target]
    outs:
      - models/cleaning.joblib
      - data/clean.parquet
      - data/removed.parquet
      - data/unlabelled.parquet
      - data/target.json
      - reports/clean
    metrics:
      - metrics/clean.json: {cache: false}

  check:
    desc: Find mistakes in any section of params.yaml, before the long work.
    cmd: python -m stages.check
    deps:
      - data/clean.parquet
      - data/schema.json
      - data/target.json
      - custom
      - requirements.txt
      - stages/check.py
      - tabstudy/audit/params.py
      - tabstudy/cleaning/expressions.py
      - tabstudy/cleaning/functions.py
      - tabstudy/cleaning/history.py
      - tabstudy/cleaning/params.py
      - tabstudy/cleaning/steps.py
      - tabstudy/cleaning/texts.py
      - tabstudy/cleaning/values.py
      - tabstudy/clustering/algorithms.py
      - tabstudy/clustering/params.py
      - tabstudy/columns
      - tabstudy/core/errors.py
      - tabstudy/core/files.py
      - tabstudy/core/params.py
      - tabstudy/core/pin.py
      - tabstudy/core/samples.py
      - tabstudy/core/stage.py
      - tabstudy/core/text.py
      - tabstudy/core/workers.py
      - tabstudy/core/yaml12.py
      - tabstudy/diagnosis/params.py
      - tabstudy/evaluation/params.py
      - tabstudy/exploration/params.py
      - tabstudy/features
      - tabstudy/fitting/problem.py
      - tabstudy/objects/imports.py
      - tabstudy/prediction/params.py
      - tabstudy/project/checks.py
      - tabstudy/project/params_file.py
      - tabstudy/reading/params.py
      - tabstudy/reading/schema.py
      - tabstudy/reduction/methods.py
      - tabstudy/reduction/params.py
      - tabstudy/reduction/scores.py
      - tabstudy/scoring/formulas.py
      - tabstudy/scoring/metrics.py
      - tabstudy/scoring/names.py
      - tabstudy/scoring/predictions.py
      - tabstudy/scoring/scorers.py
      - tabstudy/splitting/folds.py
      - tabstudy/splitting/params.py
      - tabstudy/tuning/candidates.py
      - tabstudy/tuning/params.py
    params:
      - params.yaml:
    outs:
      - data/checked.json

  split:
    desc: Hold out the test rows.
    cmd: python -m stages.split
    deps:
      - data/checked.json
      - data/clean.parquet
      - data/schema.json
      - data/target.json
      - requirements.txt
      - stages/split.py
      - tabstudy/columns
      - tabstudy/core/errors.py
      - tabstudy/core/files.py
      - tabstudy/core/params.py
      - tabstudy/core/pin.py
      - tabstudy/core/stage.py
      - tabstudy/core/text.py
      - tabstudy/core/workers.py
      - tabstudy/core/yaml12.py
      - tabstudy/reading/params.py
      - tabstudy/reading/schema.py
      - tabstudy/splitting/holdout.py
      - tabstudy/splitting/params.py
      - tabstudy/splitting/units.py
    params: [seed, split]
    outs:
      - data/train.parquet
      - data/test.parquet
      - data/train_units.parquet
      - data/test_units.parquet
      - reports/split

  audit:
    desc: Check the training rows for leaks.
    cmd: python -m stages.audit
    deps:
      - data/train.parquet
      - data/target.json
      - requirements.txt
      - stages/audit.py
      - tabstudy/audit
      - tabstudy/columns
      - tabstudy/core/errors.py
      - tabstudy/core/files.py
      - tabstudy/core/params.py
      - tabstudy/core/pin.py
      - tabstudy/core/stage.py
      - tabstudy/core/text.py
      - tabstudy/core/workers.py
      - tabstudy/core/yaml12.py
      - tabstudy/exploration/ranking.py
      - tabstudy/features/params.py
      - tabstudy/scoring/formulas.py
      - tabstudy/scoring/predictions.py
      - tabstudy/splitting/params.py
      - tabstudy/splitting/units.py
    params: [features, split, audit]
    outs:
      - data/identifiers.json
      - reports/audit

  tune:
    desc: Search the models by cross-validation.
    cmd: python -m stages.tune
    deps:
      - data/train.parquet
      - data/target.json
      - data/train_units.parquet
      - reports/audit
      - custom
      - requirements.txt
      - stages/tune.py
      - tabstudy/columns
      - tabstudy/core/errors.py
      - tabstudy/core/files.py
      - tabstudy/core/params.py
      - tabstudy/core/pin.py
      - tabstudy/core/samples.py
      - tabstudy/core/stage.py
      - tabstudy/core/text.py
      - tabstudy/core/workers.py
      - tabstudy/core/yaml12.py
      - tabstudy/features/categorical.py
      - tabstudy/features/numeric.py
      - tabstudy/features/params.py
      - tabstudy/features/preprocessor.py
      - tabstudy/features/recipes.py
      - tabstudy/features/text.py
      - tabstudy/fitting
      - tabstudy/learners/base.py
      - tabstudy/objects
      - tabstudy/prediction/predictor.py
      - tabstudy/scoring
      - tabstudy/splitting/folds.py
      - tabstudy/tuning
    params: [seed, features, tune]
    outs:
      - models/tuned.joblib
      - data/out_of_fold.parquet
      - data/trials.parquet
      - reports/tune
    metrics:
      - metrics/tune.json: {cache: false}
    plots:
      - plots/curves/folds.csv:
          {cache: false, x: fold, y: score, title: Score on each fold}

  finalize:
    desc: Save the winner as one object that takes raw columns.
    cmd: python -m stages.finalize
    deps:
      - models/cleaning.joblib
      - data/train.parquet
      - data/target.json
      - data/schema.json
      - data/identifiers.json
      - data/out_of_fold.parquet
      - models/tuned.joblib
      - custom
      - requirements.txt
      - stages/finalize.py
      - tabstudy/cleaning/expressions.py
      - tabstudy/cleaning/replay.py
      - tabstudy/cleaning/steps.py
      - tabstudy/cleaning/values.py
      - tabstudy/columns
      - tabstudy/core/errors.py
      - tabstudy/core/files.py
      - tabstudy/core/params.py
      - tabstudy/core/pin.py
      - tabstudy/core/samples.py
      - tabstudy/core/stage.py
      - tabstudy/core/text.py
      - tabstudy/core/workers.py
      - tabstudy/core/yaml12.py
      - tabstudy/evaluation/decisions.py
      - tabstudy/evaluation/familiar.py
      - tabstudy/evaluation/finalize.py
      - tabstudy/evaluation/params.py
      - tabstudy/features/categorical.py
      - tabstudy/features/numeric.py
      - tabstudy/features/params.py
      - tabstudy/features/preprocessor.py
      - tabstudy/features/recipes.py
      - tabstudy/features/text.py
      - tabstudy/learners/base.py
      - tabstudy/objects
      - tabstudy/prediction/drift.py
      - tabstudy/prediction/model.py
      - tabstudy/prediction/predictor.py
      - tabstudy/reading/cells.py
      - tabstudy/reading/columns.py
      - tabstudy/reading/dates.py
      - tabstudy/reading/numbers.py
      - tabstudy/reading/params.py
      - tabstudy/reading/schema.py
      - tabstudy/reading/tables.py
      - tabstudy/scoring/names.py
      - tabstudy/scoring/predictions.py
      - tabstudy/splitting/params.py
    params: [split, evaluate]
    outs:
      - models/model.joblib

  evaluate:
    desc: Score the test rows.
    cmd: python -m stages.evaluate
    deps:
      - data/target.json
      - data/train.parquet
      - models/tuned.joblib
      - data/test.parquet
      - data/test_units.parquet
      - data/train_units.parquet
      - data/out_of_fold.parquet
      - models/model.joblib
      - custom
      - requirements.txt
      - stages/evaluate.py
      - tabstudy/cleaning/expressions.py
      - tabstudy/cleaning/replay.py
      - tabstudy/cleaning/steps.py
      - tabstudy/cleaning/values.py
      - tabstudy/columns
      - tabstudy/core/errors.py
      - tabstudy/core/files.py
      - tabstudy/core/params.py
      - tabstudy/core/pin.py
      - tabstudy/core/samples.py
      - tabstudy/core/stage.py
      - tabstudy/core/text.py
      - tabstudy/core/workers.py
      - tabstudy/core/yaml12.py
      - tabstudy/evaluation/breakdown.py
      - tabstudy/evaluation/decisions.py
      - tabstudy/evaluation/evaluate.py
      - tabstudy/evaluation/intervals.py
      - tabstudy/evaluation/params.py
      - tabstudy/evaluation/shapes.py
      - tabstudy/features
      - tabstudy/figures/canvas.py
      - tabstudy/figures/charts.py
      - tabstudy/figures/evaluate.py
      - tabstudy/figures/gallery.py
      - tabstudy/figures/shapes.py
      - tabstudy/learners/base.py
      - tabstudy/objects
      - tabstudy/prediction/drift.py
      - tabstudy/prediction/model.py
      - tabstudy/prediction/predictor.py
      - tabstudy/reading/cells.py
      - tabstudy/reading/columns.py
      - tabstudy/reading/dates.py
      - tabstudy/reading/numbers.py
      - tabstudy/reading/params.py
      - tabstudy/reading/schema.py
      - tabstudy/reading/tables.py
      - tabstudy/scoring/formulas.py
      - tabstudy/scoring/metrics.py
      - tabstudy/scoring/names.py
      - tabstudy/scoring/predictions.py
      - tabstudy/scoring/scorers.py
      - tabstudy/textbook/descent.py
    params: [seed, images]
    outs:
      - data/scored.parquet
      - reports/evaluate
    metrics:
      - metrics/evaluate.json: {cache: false}
    plots:
      - plots/evaluate: {cache: false}
      - plots/curves/roc.csv:
          {cache: false, x: false_positive_rate, y: true_positive_rate, title: ROC curve}
      - plots/curves/precision_recall.csv:
          {cache: false, x: recall, y: precision, title: Precision and recall}
      - plots/curves/calibration.csv:
          {cache: false, x: predicted, y: observed, title: Calibration}
      - plots/curves/predicted.csv:
          {cache: false, x: "true", y: predicted, title: Predicted against true, template: scatter}

  predict:
    desc: Predict the unlabelled rows.
    cmd: python -m stages.predict
    deps:
      - data/target.json
      - data/unlabelled.parquet
      - models/model.joblib
      - custom
      - requirements.txt
      - stages/predict.py
      - tabstudy/cleaning/expressions.py
      - tabstudy/cleaning/replay.py
      - tabstudy/cleaning/steps.py
      - tabstudy/cleaning/values.py
      - tabstudy/columns
      - tabstudy/core/errors.py
      - tabstudy/core/files.py
      - tabstudy/core/params.py
      - tabstudy/core/pin.py
      - tabstudy/core/samples.py
      - tabstudy/core/stage.py
      - tabstudy/core/text.py
      - tabstudy/core/workers.py
      - tabstudy/core/yaml12.py
      - tabstudy/features/categorical.py
      - tabstudy/features/numeric.py
      - tabstudy/features/params.py
      - tabstudy/features/preprocessor.py
      - tabstudy/features/recipes.py
      - tabstudy/features/text.py
      - tabstudy/figures/canvas.py
      - tabstudy/figures/charts.py
      - tabstudy/figures/predict.py
      - tabstudy/learners/base.py
      - tabstudy/objects
      - tabstudy/prediction/drift.py
      - tabstudy/prediction/explain.py
      - tabstudy/prediction/model.py
      - tabstudy/prediction/output.py
      - tabstudy/prediction/params.py
      - tabstudy/prediction/predictor.py
      - tabstudy/reading/cells.py
      - tabstudy/reading/columns.py
      - tabstudy/reading/dates.py
      - tabstudy/reading/numbers.py
      - tabstudy/reading/params.py
      - tabstudy/reading/schema.py
      - tabstudy/reading/tables.py
      - tabstudy/scoring/formulas.py
      - tabstudy/scoring/metrics.py
      - tabstudy/scoring/predictions.py
      - tabstudy/scoring/scorers.py
    params: [predict]
    outs:
      - data/predictions.csv
      - reports/predict
    plots:
      - plots/predict: {cache: false}

  diagnose:
    desc: Draw the search and explain the winner.
    cmd: python -m stages.diagnose
    deps:
      - data/train.parquet
      - data/target.json
      - data/train_units.parquet
      - data/out_of_fold.parquet
      - data/trials.parquet
      - models/tuned.joblib
      - reports/tune
      - custom
      - requirements.txt
      - stages/diagnose.py
      - tabstudy/columns
      - tabstudy/core/errors.py
      - tabstudy/core/files.py
      - tabstudy/core/params.py
      - tabstudy/core/pin.py
      - tabstudy/core/stage.py
      - tabstudy/core/text.py
      - tabstudy/core/workers.py
      - tabstudy/core/yaml12.py
      - tabstudy/diagnosis
      - tabstudy/exploration/ranking.py
      - tabstudy/features/categorical.py
      - tabstudy/features/numeric.py
      - tabstudy/features/params.py
      - tabstudy/features/preprocessor.py
      - tabstudy/features/recipes.py
      - tabstudy/features/text.py
      - tabstudy/figures/canvas.py
      - tabstudy/figures/charts.py
      - tabstudy/figures/diagnose.py
      - tabstudy/figures/learning.py
      - tabstudy/figures/tree.py
      - tabstudy/fitting
      - tabstudy/learners/base.py
      - tabstudy/objects
      - tabstudy/prediction/predictor.py
      - tabstudy/scoring/formulas.py
      - tabstudy/scoring/metrics.py
      - tabstudy/scoring/names.py
      - tabstudy/scoring/predictions.py
      - tabstudy/scoring/scorers.py
      - tabstudy/splitting
      - tabstudy/textbook/descent.py
      - tabstudy/tuning/candidates.py
      - tabstudy/tuning/params.py
      - tabstudy/tuning/posing.py
    params: [seed, features, tune, diagnose]
    outs:
      - reports/diagnose
    plots:
      - plots/diagnose: {cache: false}
      - plots/curves/learning.csv:
          {cache: false, x: rows, y: validation, title: Learning curve}

  explore:
    desc: Describe the training rows.
    cmd: python -m stages.explore
    deps:
      - data/train.parquet
      - data/target.json
      - requirements.txt
      - stages/explore.py
      - tabstudy/columns
      - tabstudy/core/errors.py
      - tabstudy/core/files.py
      - tabstudy/core/params.py
      - tabstudy/core/pin.py
      - tabstudy/core/stage.py
      - tabstudy/core/text.py
      - tabstudy/core/workers.py
      - tabstudy/core/yaml12.py
      - tabstudy/exploration
      - tabstudy/features/images.py
      - tabstudy/features/params.py
      - tabstudy/figures/canvas.py
      - tabstudy/figures/charts.py
      - tabstudy/figures/explore.py
      - tabstudy/figures/gallery.py
      - tabstudy/scoring/formulas.py
      - tabstudy/scoring/metrics.py
      - tabstudy/scoring/predictions.py
      - tabstudy/scoring/scorers.py
    params: [seed, features, explore, images]
    outs:
      - reports/explore
    plots:
      - plots/explore: {cache: false}

  cluster:
    desc: Cluster the training rows.
    cmd: python -m stages.cluster
    deps:
      - data/train.parquet
      - data/target.json
      - custom
      - requirements.txt
      - stages/cluster.py
      - tabstudy/clustering
      - tabstudy/columns
      - tabstudy/core/errors.py
      - tabstudy/core/files.py
      - tabstudy/core/params.py
      - tabstudy/core/pin.py
      - tabstudy/core/samples.py
      - tabstudy/core/stage.py
      - tabstudy/core/text.py
      - tabstudy/core/workers.py
      - tabstudy/core/yaml12.py
      - tabstudy/features
      - tabstudy/figures/canvas.py
      - tabstudy/figures/charts.py
      - tabstudy/figures/cluster.py
      - tabstudy/figures/gallery.py
      - tabstudy/objects/imports.py
      - tabstudy/scoring/formulas.py
      - tabstudy/scoring/metrics.py
      - tabstudy/scoring/predictions.py
      - tabstudy/scoring/scorers.py
    params: [seed, features, cluster, images]
    outs:
      - reports/cluster
    metrics:
      - metrics/cluster.json: {cache: false}
    plots:
      - plots/cluster: {cache: false}
      - plots/curves/elbow.csv:
          {cache: false, x: k, y: inertia, title: Elbow curve}

  pca:
    desc: Find the principal components.
    cmd: python -m stages.pca
    deps:
      - data/train.parquet
      - data/target.json
      - data/train_units.parquet
      - custom
      - requirements.txt
      - stages/pca.py
      - tabstudy/clustering/algorithms.py
      - tabstudy/columns
      - tabstudy/core/errors.py
      - tabstudy/core/files.py
      - tabstudy/core/params.py
      - tabstudy/core/pin.py
      - tabstudy/core/samples.py
      - tabstudy/core/stage.py
      - tabstudy/core/text.py
      - tabstudy/core/workers.py
      - tabstudy/core/yaml12.py
      - tabstudy/features
      - tabstudy/figures/canvas.py
      - tabstudy/figures/charts.py
      - tabstudy/figures/gallery.py
      - tabstudy/figures/pca.py
      - tabstudy/figures/reductions.py
      - tabstudy/objects/imports.py
      - tabstudy/reduction
      - tabstudy/scoring/formulas.py
      - tabstudy/scoring/metrics.py
      - tabstudy/scoring/predictions.py
      - tabstudy/scoring/scorers.py
      - tabstudy/splitting/folds.py
    params: [seed, features, pca, images]
    outs:
      - reports/pca
    metrics:
      - metrics/pca.json: {cache: false}
    plots:
      - plots/pca: {cache: false}
      - plots/curves/variance.csv:
          {cache: false, x: component, y: cumulative, title: Variance explained}

  report:
    desc: Tell the study in one page.
    cmd: python -m stages.report
    deps:
      - plots/predict
      - data/schema.json
      - data/target.json
      - metrics/ingest.json
      - metrics/clean.json
      - metrics/tune.json
      - metrics/evaluate.json
      - metrics/cluster.json
      - metrics/pca.json
      - reports/clean
      - reports/split
      - reports/audit
      - reports/tune
      - reports/evaluate
      - reports/predict
      - reports/diagnose
      - reports/explore
      - reports/cluster
      - reports/pca
      - plots/evaluate
      - plots/diagnose
      - plots/explore
      - plots/cluster
      - plots/pca
      - requirements.txt
      - stages/report.py
      - tabstudy/audit/findings.py
      - tabstudy/columns
      - tabstudy/core/errors.py
      - tabstudy/core/files.py
      - tabstudy/core/params.py
      - tabstudy/core/pin.py
      - tabstudy/core/stage.py
      - tabstudy/core/text.py
      - tabstudy/core/workers.py
      - tabstudy/core/yaml12.py
      - tabstudy/evaluation/params.py
      - tabstudy/report
      - tabstudy/scoring/formulas.py
      - tabstudy/scoring/metrics.py
      - tabstudy/scoring/predictions.py
      - tabstudy/scoring/scorers.py
      - tabstudy/splitting/params.py
    params: [seed, ingest, clean, target, features, split, audit, explore, tune, evaluate, diagnose,
             predict, cluster, pca, images]
    outs:
      - reports/report.html
