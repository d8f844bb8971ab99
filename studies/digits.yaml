# digits: which digit is this? 1,797 handwritten digits of 8 x 8 pixels.
# Data: Alpaydin and Kaynak (UCI Optical Recognition of Handwritten Digits), as shipped with
# scikit-learn.

seed: 0
ingest:
  source: sklearn.datasets.load_digits
target:
  column: target
features:
  scale: shared
split:
  method: plain
  test_size: 0.25
tune:
  metric: accuracy
  use: [bayes]
  models:
    bayes:
      estimator: sklearn.naive_bayes.GaussianNB
    neighbours:
      estimator: sklearn.neighbors.KNeighborsClassifier
      grid: {n_neighbors: [1, 3, 5, 9]}
cluster:
  k: 10
  compare: []
  max_k: 14
  scale: shared
pca:
  scale: shared
  plane: isomap
  k: 10
images:
  shape: [8, 8]
