"""Group the training rows without their labels."""
