"""The estimators of the default portfolio. Each is also a plain scikit-learn estimator."""
