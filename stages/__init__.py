"""One short script for each stage of dvc.yaml."""
