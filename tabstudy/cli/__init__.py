"""The `tabstudy` command."""
