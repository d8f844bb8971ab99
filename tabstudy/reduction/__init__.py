"""Principal components of the training rows."""
