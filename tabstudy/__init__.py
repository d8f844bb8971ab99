"""One table and one target in, a reproducible machine-learning study out."""
