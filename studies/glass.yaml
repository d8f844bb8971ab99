# glass: is a fragment from a window? 214 samples, by refractive index and eight oxides.
# Data: B. German (UCI Glass Identification).

seed: 0
ingest:
  source: https://raw.githubusercontent.com/pycaret/datasets/6999ad055606031b6c24d26e5a0ed71fede11f5f/data/common/glass.csv
  sha256: 1b5c8f70528a11f6cc0517efe1d7a383d097c0410a79d8aeed89daa6bd092817
clean:
  steps:
    - {step: recode, columns: [Type], rules: [{old: [1, 2, 3], new: window}, {old: [5, 6, 7], new: household}]}
target:
  column: Type
  positive: household
tune:
  metric: accuracy
  use: [knn_scaled, knn_unscaled, knn_textbook, descent, newton, logistic]
  models:
    knn_scaled:
      estimator: sklearn.neighbors.KNeighborsClassifier
      grid: {n_neighbors: [1, 3, 5, 7, 11, 15, 21, 31]}
    knn_unscaled:
      estimator: sklearn.neighbors.KNeighborsClassifier
      grid: {n_neighbors: [1, 3, 5, 7, 11, 15, 21, 31]}
      scale: none
    knn_textbook:
      estimator: tabstudy.textbook.neighbours.NearestNeighbours
      params: {n_neighbors: 3}
    descent:
      estimator: tabstudy.textbook.logistic.LogisticDescent
      params: {learning_rate: 1, tol: 1.0e-6, initial: 0, max_epochs: 2000}
      grid: {C: [0.01, 0.1, 1, 10, 100]}
    newton:
      estimator: tabstudy.textbook.logistic.LogisticNewton
      grid: {C: [0.01, 0.1, 1, 10, 100]}
    logistic:
      estimator: sklearn.linear_model.LogisticRegression
      params: {solver: newton-cholesky, tol: 1.0e-10}
      grid: {C: [0.01, 0.1, 1, 10, 100]}
    unpenalised:
      estimator: tabstudy.textbook.logistic.LogisticNewton
      params: {C: null, tol: 1.0e-9}
diagnose:
  reference: logistic
cluster:
  k: 2
