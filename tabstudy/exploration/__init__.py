"""Describe the training rows."""
