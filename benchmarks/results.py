"""What the benchmarks find: one row per comparison, one sample per shader."""

import contextlib
import enum
import math
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

from timing import Refused


class Unit(enum.Enum):
    """What a sample's two values are."""

    SECONDS = "seconds"
    BYTES = "bytes"
    COUNT = "count"

    def show(self, value: float) -> str:
        """A value with three digits, under a suitable prefix."""
        if self is Unit.COUNT:
            return f"{value:,.0f}"
        names, smallest = (
            (("µs", "ms", "s"), 1e-6) if self is Unit.SECONDS else (("B", "kB", "MB"), 1)
        )
        power = min(max(int(math.log(max(value / smallest, 1), 1000)), 0), 2)
        return f"{float(f'{value / smallest / 1000**power:.3g}'):g} {names[power]}"


@dataclass(frozen=True)
class Sample:
    """dxilc's value for one shader, and the value that it is compared with."""

    name: str
    ours: float
    other: float

    @property
    def gain(self) -> float:
        """How many times smaller ours is."""
        return self.other / self.ours


@dataclass
class Row:
    """One comparison. `goal` is the least geometric mean of the gains that the project accepts."""

    work: str
    peer: str
    unit: Unit
    goal: float | None = None
    samples: list[Sample] = field(default_factory=list)

    def add(self, name: str, ours: float, other: float) -> None:
        self.samples.append(Sample(name, ours, other))

    @property
    def mean_gain(self) -> float:
        return statistics.geometric_mean(sample.gain for sample in self.samples)

    @property
    def worst(self) -> Sample:
        return min(self.samples, key=lambda sample: sample.gain)


@dataclass(frozen=True)
class Growth:
    """One shape at one size and at ten times that size."""

    shape: str
    text_bytes: int
    seconds: tuple[float, float]
    memory: tuple[float, float]


@dataclass
class Results:
    """Everything that one run measures."""

    speed: list[Row] = field(default_factory=list)
    quality: list[Row] = field(default_factory=list)
    growth: list[Growth] = field(default_factory=list)
    hlsl_split: Row = field(default_factory=lambda: Row("HLSL, shares", "clang", Unit.SECONDS))
    """Within dxilc's own time for HLSL: the back end's share, and clang's."""
    refused: set[str] = field(default_factory=set)

    @contextlib.contextmanager
    def noting_refusal(self, name: str) -> Iterator[None]:
        """Go on to the next shader if this one is refused, and keep its name for the report."""
        try:
            yield
        except Refused as error:
            self.refused.add(name)
            print(error, file=sys.stderr)
