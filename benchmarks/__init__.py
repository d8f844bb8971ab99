"""Speed and accuracy as ratios to peers, each measured beside its peer in one run."""
