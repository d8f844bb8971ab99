"""The `audit` section."""

from tabstudy.core.params import Section, Several, option


class AuditParams(Section):
    """Checks on the training rows. A feature that surely leaks the target stops the run."""

    key = "audit"

    allow: Several[str] = option([], "Columns that look like leaks but are known beforehand.")
