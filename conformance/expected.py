"""Lists of the cases that are known to pass, so that a regression can be told from a gap.

Each line names a case, and then the configurations in which it passes.
"""

from collections.abc import Mapping
from pathlib import Path


def passing(path: Path, configuration: str) -> set[str]:
    """The cases that the list expects to pass in a configuration."""
    return {name for name, labels in _read(path).items() if configuration in labels}


def record(path: Path, configuration: str, passed: Mapping[str, bool]) -> None:
    """Note which of some cases pass in a configuration, and keep the rest of the list."""
    table = _read(path) if path.exists() else {}
    for name, passes in passed.items():
        others = table.get(name, set()) - {configuration}
        table[name] = others | {configuration} if passes else others
    rows = (" ".join([name, *sorted(labels)]) for name, labels in sorted(table.items()) if labels)
    path.write_text("".join(f"{row}\n" for row in rows), encoding="utf-8")


def _read(path: Path) -> dict[str, set[str]]:
    rows = (line.split() for line in path.read_text(encoding="utf-8").splitlines())
    return {row[0]: set(row[1:]) for row in rows if row}
