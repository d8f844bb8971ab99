"""Sources that need no file."""
