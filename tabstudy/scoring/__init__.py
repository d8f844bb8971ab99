"""Predictions as arrays, and the metrics computed from them."""
