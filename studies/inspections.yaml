# inspections: will a food inspection end in a pass or a failure?
# Data: City of Chicago data portal; the subset from DSSG's triage.

seed: 0
ingest:
  source: https://raw.githubusercontent.com/dssg/triage/45e5c17d344371128f5687d1b16b975e66d0f1cc/src/tests/collate_tests/food_inspections_subset.csv
  sha256: 81e22d239c53ef4c22321fe9805c7ae823b04e6118e15c9a9afec22fec902834
  categories: [zip]
clean:
  steps:
    - {step: history, name: earlier_failures, by: [dba_name, address], time: inspection_date, stat: count, of: results = 'Fail'}
    - {step: keep, where: "results in ('Pass', 'Fail') and violations is not null"}
    - {step: derive, name: month, expression: "strftime(inspection_date, '%m')"}
    - {step: derive, name: entries, expression: "len(string_split(violations, '|'))"}
    - step: derive
      name: comments
      expression: "array_to_string(regexp_extract_all(violations, 'Comments:([^|]*)', 1), ' ')"
target:
  column: results
  positive: Fail
features:
  use: [inspection_type, facility_type, risk, zip, month, entries, earlier_failures, violations]
  text: {weighting: tfidf, components: 10, stop_words: english, pattern: '\b[a-z]{2,}\b', min_documents: 50, max_share: 0.85}
split:
  method: time
  time: inspection_date
  test_size: 0.25
tune:
  models:
    tree:
      estimator: sklearn.tree.DecisionTreeClassifier
      params: {max_depth: 4}
    forest:
      estimator: sklearn.ensemble.RandomForestClassifier
      params: {n_estimators: 500}
diagnose:
  tree_depth: 4
