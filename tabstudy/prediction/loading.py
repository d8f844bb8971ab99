"""Open a saved model, or say what it needs."""

import pickle
import pickletools
import sys
from itertools import islice, pairwise
from pathlib import Path

from tabstudy.core.errors import StudyError, first_line
from tabstudy.objects.imports import USER_PACKAGE
from tabstudy.objects.pickling import load_object
from tabstudy.prediction.model import Model, check_versions

# A model's first fields are its format version and its libraries' versions.
HEAD_OPCODES = 60


def load_model(path: Path) -> Model:
    if not path.is_file():
        raise StudyError(
            f"There is no {path}. `dvc repro` makes a model, and `dvc pull` fetches one."
        )
    if not path.stat().st_size:
        raise StudyError("This study has no model, since target.column is null.")
    # The model may hold its study's own code, from custom/.
    homes = [path.absolute().parent.parent, Path.cwd()]
    sys.path[:0] = [str(home) for home in homes if (home / USER_PACKAGE).is_dir()]
    try:
        _check_head(path)
        model = load_object(path)
    except (pickle.UnpicklingError, EOFError, ImportError, AttributeError, ValueError) as error:
        raise StudyError(
            f"Cannot open {path} ({first_line(error)}). Use the study's folder and the versions "
            "in its requirements.txt."
        ) from error
    if not isinstance(model, Model):
        raise StudyError(f"{path} is not a finished model. That is models/model.joblib.")
    return model


def _check_head(path: Path) -> None:
    """Read without unpickling, since under other versions that may fail first."""
    with path.open("rb") as file:
        opcodes = islice(pickletools.genops(file), HEAD_OPCODES)
        values = [value for _, value, _ in opcodes if isinstance(value, str | int)]
    after = dict(pairwise(values))
    if "format_version" in after:
        check_versions(int(after["format_version"]), {str(k): str(v) for k, v in after.items()})
