"""Score a finished model, with intervals."""
