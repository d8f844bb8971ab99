"""Turn a source, as it was saved, into a typed table and its schema."""
