# line: how does gradient descent find a line? 100 generated points around y = 2x - 1.

seed: 42
ingest:
  source: tabstudy.examples.generated.noisy_line
  arguments: {rows: 100, slope: 2, intercept: -1, width: 10, noise: 1, seed: 42}
target:
  column: y
split:
  method: plain
tune:
  models:
    descent:
      estimator: tabstudy.textbook.linear.LinearDescent
      params: {learning_rate: 0.2, initial: 0, tol: 1.0e-8, max_epochs: 1000}
    least_squares:
      estimator: sklearn.linear_model.LinearRegression
