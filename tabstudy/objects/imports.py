"""Load the functions and estimators that params.yaml names by import path."""

import inspect
import sys
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from tabstudy.core.errors import first_line, params_error, suggest

USER_PACKAGE = "custom"


@cache
def resolve(path: str, key: str) -> Any:
    module_name, _, name = path.rpartition(".")
    if not module_name:
        raise params_error(key, f"{path!r} is not an import path, such as {_example(path)}.")
    try:
        module = import_module(module_name)
    except Exception as error:  # importing runs the module, which may be the user's own
        raise params_error(key, f"cannot import {module_name!r} ({first_line(error)}).") from error
    _refuse_untracked(module_name.partition(".")[0], key)
    if not hasattr(module, name):
        public = [found for found in dir(module) if not found.startswith("_")]
        raise params_error(key, f"{module_name} has no {name!r}. {suggest(name, public)}")
    if not callable(getattr(module, name)):
        raise params_error(key, f"{path} is not a class or a function.")
    return getattr(module, name)


def _example(name: str) -> str:
    from sklearn.utils import all_estimators  # it imports the whole of scikit-learn

    found = dict(all_estimators()).get(name)
    return f"{found.__module__.partition('._')[0]}.{name}" if found else "sklearn.svm.SVC"


def _refuse_untracked(package: str, key: str) -> None:
    """DVC watches custom/ alone, so an edit to other local code would leave stale results."""
    module = sys.modules[package]
    home = next(iter(getattr(module, "__path__", [])), None) or getattr(module, "__file__", None)
    if home and package not in (USER_PACKAGE, "tabstudy") and Path(home).parent == Path.cwd():
        raise params_error(key, f"move {package!r} into {USER_PACKAGE}/, where DVC sees edits.")


@cache
def parameters(factory: Any) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(factory).parameters
    except ValueError:  # some built-in classes do not tell
        return {}


def build(path: str, params: Mapping[str, Any], seed: int, key: str) -> Any:
    """Make an estimator that is seeded and uses one thread.

    A value such as {estimator: PATH, params: {...}} or {function: PATH} is loaded in turn.
    """
    factory = resolve(path, key)
    accepted = parameters(factory)
    if not any(found.kind is found.VAR_KEYWORD for found in accepted.values()):
        for name in params:
            if name not in accepted:
                raise params_error(key, f"{path} takes no {name!r}. {suggest(name, accepted)}")
    values = {"random_state": seed} if "random_state" in accepted else {}
    values |= {name: _argument(params[name], seed, key) for name in sorted(params)}
    if "n_jobs" in accepted and (path.startswith(("lightgbm", "xgboost")) or "n_jobs" in values):
        values["n_jobs"] = 1
    if path.startswith("lightgbm"):
        values.setdefault("verbose", -1)
    try:
        return factory(**values)
    except TypeError as error:
        raise params_error(key, f"cannot make {path} ({error}).") from error


def check_values(estimator: Any, key: str) -> None:
    """scikit-learn checks an estimator's values only as it starts to fit."""
    try:
        if hasattr(estimator, "_parameter_constraints"):
            estimator._validate_params()
    except ValueError as error:
        raise params_error(key, str(error)) from error


def _argument(value: Any, seed: int, key: str) -> Any:
    if isinstance(value, list):
        return [_argument(item, seed, key) for item in value]
    if not isinstance(value, Mapping):
        return value
    if "estimator" in value:
        return build(value["estimator"], value.get("params") or {}, seed, key)
    if "function" in value:
        return resolve(value["function"], key)
    return {name: value[name] for name in sorted(value, key=str)}
