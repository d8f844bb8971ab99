"""One self-contained page that tells a finished study."""
