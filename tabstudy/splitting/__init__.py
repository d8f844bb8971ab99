"""Divide rows into training and test sides, and into folds."""
