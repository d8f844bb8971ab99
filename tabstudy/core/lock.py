"""What dvc.lock says that a study's outputs were made from."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tabstudy.core import yaml12

LOCK_FILE = "dvc.lock"
READ_EVERY_SECTION = ("check", "report")


class Lock:
    """After a run up to some stage, those beyond it still hold older inputs and params."""

    def __init__(self, document: Mapping[str, Any]) -> None:
        self._stages: dict[str, Any] = document.get("stages", {})
        outputs = [(name, out) for name, at in self._stages.items() for out in at.get("outs", [])]
        self._makers = {out["path"]: name for name, out in outputs}
        self.hashes: dict[str, str] = {out["path"]: out.get("md5") for _, out in outputs}

    def _inputs(self, stage: str) -> list[dict[str, str]]:
        deps = self._stages.get(stage, {}).get("deps", [])
        return [dep for dep in deps if dep["path"] in self._makers]

    def _behind(self, stage: str) -> list[str]:
        """The stage and all that lead to it, in the lock's order."""
        found = [stage]
        for name in found:
            found += {self._makers[dep["path"]] for dep in self._inputs(name)} - set(found)
        return [name for name in self._stages if name in found]

    def is_current(self, stage: str) -> bool:
        """Whether the stage, and each one before it, ran on the latest outputs of the others."""
        inputs = [dep for name in self._behind(stage) for dep in self._inputs(name)]
        return stage in self._stages and all(self.hashes[d["path"]] == d["md5"] for d in inputs)

    def params(self, stage: str | None = None) -> dict[str, Any]:
        """Those that led to one stage's outputs, or to any."""
        used: dict[str, Any] = {}
        for name in self._behind(stage) if stage else self._stages:
            if name not in READ_EVERY_SECTION:
                used = self._stages[name].get("params", {}).get("params.yaml", {}) | used
        return used

    def edited(self, written: Mapping[str, Any], stage: str | None = None) -> list[str]:
        """The dotted keys of those params that params.yaml no longer has."""
        used = self.params(stage)
        return list(differences(used, {key: written.get(key) for key in used}))


def differences(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, tuple[str, str]]:
    """Both values, as text, for each dotted key at which two sets of params differ."""
    a, b = dict(_flattened(first.items())), dict(_flattened(second.items()))
    return {
        key: (a.get(key, "(absent)"), b.get(key, "(absent)"))
        for key in sorted(a.keys() | b.keys())
        if a.get(key) != b.get(key)
    }


def _flattened(items: Iterable[tuple[str, Any]], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in items:
        if isinstance(value, dict):
            yield from _flattened(value.items(), f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", yaml12.inline(_sorted(value))


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value, key=str)}
    return [_sorted(item) for item in value] if isinstance(value, list) else value
