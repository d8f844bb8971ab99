"""The `explore` section."""

from tabstudy.core.params import Section, Several, option


class ExploreParams(Section):
    """A first look at the training rows."""

    key = "explore"

    columns: Several[str] = option([], "The columns to describe. With [] the features.")
    max_columns: int = option(12, "A figure shows so many, the most informative first.", ge=2)
