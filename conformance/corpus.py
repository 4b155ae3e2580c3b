"""The shaders in a folder of any kind, and a command line that checks each of them."""

import argparse
import fnmatch
import shlex
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from cases import load_suite
from dxc import Dxc, DxcError, Result


class MismatchError(Exception):
    """A step failed, or two results disagree."""


class RefusedError(Exception):
    """A compiler does not take the shader at all, so there is nothing to check."""


@dataclass(frozen=True)
class Source:
    """A file to compile, and its flags."""

    name: str
    path: Path
    flags: Sequence[str]

    def compile(self, compiler: Sequence[str], *more: str | Path) -> Result:
        """The container that a command with dxc's flags makes."""
        command = [*compiler, self.path, *self.flags, *more, "-Fo", "-"]
        run = subprocess.run(command, capture_output=True, timeout=120, check=False)
        return Result(run.returncode == 0, run.stdout, run.stderr.decode(errors="replace"))


def sources(folder: Path, scratch: Path) -> Iterator[Source]:
    """The lines of `entries.txt`, HLSL files that start with `// FLAGS`, and a suite's cases."""
    if (listed := folder / "entries.txt").exists():
        for file, profile, entry in map(str.split, listed.read_text(encoding="utf-8").splitlines()):
            yield Source(f"{file}:{entry}", folder / file, ["-T", profile, "-E", entry])
    for path in sorted(folder.glob("*.hlsl")):
        first_line = path.read_text(encoding="utf-8").splitlines()[0]
        yield Source(path.name, path, first_line.removeprefix("//").split())
    for case in load_suite(folder):
        for shader in () if case.skip else case.shaders:
            (path := scratch / shader.file).write_text(shader.source, encoding="utf-8")
            yield Source(case.name, path, shader.flags)


def require(result: Result, step: str) -> bytes:
    """The output of a step that must succeed."""
    if not result.ok:
        raise MismatchError(f"{step}: {result.messages}")
    return result.output


Check = Callable[[Dxc, Sequence[str], Source, Path], None]
"""Takes DXC, the compiler's command, a shader and a scratch folder."""


def check_all(description: str | None, check: Check) -> int:
    """Check the folders on the command line; 0 only if something passed and nothing failed."""
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("folders", type=Path, nargs="+", metavar="DIR")
    add("--compiler", required=True, type=shlex.split, metavar="COMMAND", help="takes dxc's flags")
    add("--filter", default="*", metavar="GLOB", help="check only what has a matching name")
    add("--every", type=int, default=1, metavar="N", help="check only every Nth shader")
    arguments = parser.parse_args()
    dxc, tally = Dxc(), Counter[str]()
    with tempfile.TemporaryDirectory() as directory:
        scratch = Path(directory)
        found = (source for folder in arguments.folders for source in sources(folder, scratch))
        wanted = (source for source in found if fnmatch.fnmatch(source.name, arguments.filter))
        for source in islice(wanted, 0, None, arguments.every):
            try:
                check(dxc, arguments.compiler, source, scratch)
                tally["passed"] += 1
            except RefusedError:
                tally["refused"] += 1
            except (MismatchError, DxcError) as error:
                tally["failed"] += 1
                print(f"FAIL {source.name}:", *str(error).splitlines(), sep="\n    ", flush=True)
    print(", ".join(f"{tally[word]} {word}" for word in ("passed", "failed", "refused")))
    return 0 if tally["passed"] and not tally["failed"] else 1
