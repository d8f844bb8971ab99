"""Fit candidates on folds: in parallel, sharing work, and never twice."""
