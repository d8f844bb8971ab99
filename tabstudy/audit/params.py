"""The `audit` section."""

from tabstudy.core.params import Section, Several, option


class AuditParams(Section):
    """Checks on the training rows. A feature that surely leaks the target stops the run."""

    key = "audit"

    allow: Several[str] = option(
        [],
        "Columns that you have checked. A leak among them does not stop the run, and a doubt is no "
        "longer raised.",
    )
