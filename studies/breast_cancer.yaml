# breast_cancer: is a tumour malignant? 569 tumours, each with 30 measurements of its cell nuclei.
# Data: Wolberg, Street and Mangasarian (UCI Wisconsin Diagnostic), as shipped with scikit-learn.

seed: 1
ingest:
  source: sklearn.datasets.load_breast_cancer
target:
  column: target
  positive: malignant
split:
  method: plain
  test_size: 0.25
tune:
  ensemble: true
  models:
    bayes:
      estimator: sklearn.naive_bayes.GaussianNB
    logistic:
      estimator: sklearn.linear_model.LogisticRegression
      params: {max_iter: 1000}
      grid: {C: [0.01, 0.1, 1, 10, 100]}
    tree:
      estimator: sklearn.tree.DecisionTreeClassifier
      grid: {max_depth: [1, 2, 3, 4, 6], min_samples_leaf: [1, 5, 10, 20]}
    forest:
      estimator: sklearn.ensemble.RandomForestClassifier
      grid: {n_estimators: [10, 30, 100], max_features: [2, 5, 10]}
cluster:
  k: 2
