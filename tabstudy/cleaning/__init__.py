"""Ordered cleaning steps, the ledger, and the rows that are set aside."""
