"""The commands that are compared."""

import os
from dataclasses import dataclass
from pathlib import Path

from timing import Command

# What wgpu passes to DXC.
_WGPU_FLAGS = ("-HV", "2018", "-no-warnings", "-enable-16bit-types")


@dataclass(frozen=True)
class Shader:
    """One entry point of a source file."""

    name: str
    source: Path
    profile: str
    entry: str
    flags: tuple[str, ...] = ()

    @property
    def arguments(self) -> Command:
        """Its command line, as dxc takes it, but for the output."""
        return [self.source, "-T", self.profile, "-E", self.entry, *self.flags]

    @property
    def driver_flags(self) -> Command:
        return [self.profile, self.entry, *(_WGPU_FLAGS if self.is_wgsl else self.flags)]

    @property
    def is_wgsl(self) -> bool:
        return self.source.suffix == ".wgsl"


@dataclass(frozen=True)
class Tools:
    """Where dxilc and its peers are, and a folder for their files."""

    build: Path
    llvm_driver: Path
    llvm_clang: Command
    work: Path

    @property
    def scratch(self) -> Path:
        """A folder for containers that nobody reads."""
        return self.work / "scratch"

    @property
    def output(self) -> Path:
        return self.scratch / "output.dxil"

    @property
    def c_driver(self) -> Path:
        return self.work / "c-api"

    @property
    def headers(self) -> Path:
        return self.work / "headers"

    def stock_clang(self, shader: Shader, output: Path) -> Command:
        """The clang that dxilc runs, on its own."""
        clang = [os.environ["DXILC_CLANG"], "--no-default-config", "--driver-mode=dxc", "-fcgl"]
        header: Command = ["-Xclang", "-isystem", "-Xclang", self.headers]
        return [*clang, *header, *shader.arguments, "-Fc", output]

    def driver(self, tool: str) -> Command:
        return [self.build / "dxilc-bench", tool]

    def dxc_driver(self, shader: Shader) -> Command:
        """DXC, with naga in front of it for WGSL."""
        return self.driver("naga-dxc" if shader.is_wgsl else "dxc")

    def dxilc(self, *arguments: str | Path) -> Command:
        return [self.build / "dxilc", *arguments]

    def dxc(self, shader: Shader, output: Path) -> Command:
        return [*self.dxc_driver(shader), shader.source, output, "0", *shader.driver_flags]

    def dxv(self, container: Path, output: Path) -> Command:
        return [*self.driver("dxv"), container, output, "0"]

    def llvm(self, ir: Path, output: Path) -> Command:
        return [self.llvm_driver, ir, output, "0"]

    def clang(self, shader: Shader, *arguments: str | Path) -> Command:
        """The clang that has LLVM's back end."""
        return [*self.llvm_clang, "--driver-mode=dxc", "-Vd", *shader.arguments, *arguments]
