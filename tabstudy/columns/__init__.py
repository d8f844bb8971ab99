"""What a table's columns are: their kinds, and the target among them."""
