# violations: do inspectors' notes fall into their codes by their words alone? No target.
# Data: City of Chicago data portal; the subset from DSSG's triage.

seed: 0
ingest:
  source: https://raw.githubusercontent.com/dssg/triage/45e5c17d344371128f5687d1b16b975e66d0f1cc/src/tests/collate_tests/food_inspections_subset.csv
  sha256: 81e22d239c53ef4c22321fe9805c7ae823b04e6118e15c9a9afec22fec902834
clean:
  steps:
    - {step: drop_missing, columns: [violations]}
    - {step: split_rows, column: violations, separator: "|"}
    - {step: extract, column: violations, name: code, pattern: '^(\d+)\.'}
    - {step: extract, column: violations, name: comments, pattern: 'Comments:(.*)'}
target:
  column: null
features:
  use: [violations]
  text: {weighting: tfidf, components: 10, stop_words: english, pattern: '\b[a-z]{2,}\b', min_documents: 50, max_share: 0.85}
cluster:
  k: 41
  compare: []
  max_k: 12
  steps:
    - {estimator: sklearn.preprocessing.Normalizer}
  compare_with: code
  examples: 2
pca:
  colour_by: code
