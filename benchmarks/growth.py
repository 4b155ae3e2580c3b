"""What ten times the input costs."""

from collections.abc import Sequence

import shapes
from results import Growth, Results
from timing import in_process, peak_memory
from tools import Tools
from workloads import Workload

_REPEAT_SECONDS = 0.3


def measure(tools: Tools, _: Sequence[Workload], results: Results) -> None:
    """Time in process; memory as the command's peak."""
    source = tools.work / "shape.ll"

    def cost(text: str) -> tuple[float, float]:
        source.write_text(text, encoding="utf-8")
        seconds = in_process(tools.driver("dxilc"), source, tools.output, seconds=_REPEAT_SECONDS)
        return seconds, peak_memory(tools.dxilc(source, "-Fo", tools.output))

    for shape in shapes.SHAPES:
        name, large_text = f"{10 * shape.size:,} {shape.unit}", shape.text(10 * shape.size)
        with results.noting_refusal(name):
            seconds, memory = zip(cost(shape.text(shape.size)), cost(large_text), strict=True)
            results.growth.append(Growth(name, len(large_text), seconds, memory))
