"""Draw figures from tables that are already computed."""
