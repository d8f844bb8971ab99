"""Finish the model with its decision rule, and score it with intervals."""
