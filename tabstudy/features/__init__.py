"""Choose the feature columns and turn them into a matrix."""
