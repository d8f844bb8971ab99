"""The `diagnose` section."""

from tabstudy.core.params import Section, Several, option


class DiagnoseParams(Section):
    """Figures that explain the search and the winner. They refit models on training rows."""

    key = "diagnose"

    models: Several[str] = option(
        [], "Models that get a learning curve and a spread of scores. With [] the best single one."
    )
    splits: int = option(20, "Random splits of the training rows behind that spread.", ge=0)
    max_rows: int = option(5000, "Those refits use a seeded sample of at most so many rows.", ge=20)
    reference: str | None = option(
        None, "A model against which others with the same grid have their probabilities checked."
    )
    tree_depth: int = option(3, "Levels of a decision tree to draw.", ge=1, le=6)
