"""Find what would make a score lie: leaks, identifiers, missing codes and entities."""
