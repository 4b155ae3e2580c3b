//! The command, run as users run it.

mod batch;
mod build_systems;
mod containers;
mod debug_info;
mod file_tests;
mod hlsl;
mod matrices;
mod outputs;
mod usage;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use dxilc_container::{Container, DigestState};
use tempfile::TempDir;

const DXILC: &str = env!("CARGO_BIN_EXE_dxilc");
const BAD_IR: &str = "define void @main() {\n  frobnicate\n}\n";

/// A path in the repository.
fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// A working folder with an awkward name, which starts out with `blur.ll`, `blur.hlsl` and `bad.ll`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::with_prefix("dxilc é ").unwrap());
        for name in ["blur.ll", "blur.hlsl"] {
            folder.write(name, fs::read(repository("examples").join(name)).unwrap());
        }
        folder.write("bad.ll", BAD_IR);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }

    /// A program with the words of `line` as arguments; `+` in a word stands for a space.
    fn program(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command.args(line.split_whitespace().map(|word| word.replace('+', " ")));
        command
    }

    fn dxilc(&self, line: &str) -> Command {
        self.program(DXILC, line)
    }

    /// Standard output of a run that must succeed.
    fn ok(&self, line: &str) -> String {
        String::from_utf8(run(&mut self.dxilc(line), 0).stdout).unwrap()
    }

    /// The container from a compile that must succeed.
    fn container(&self, line: &str) -> Vec<u8> {
        run(self.dxilc(line).args(["-Fo", "-"]), 0).stdout
    }

    /// Standard error of a run that must end with `status`.
    fn messages(&self, line: &str, status: i32) -> String {
        messages(&mut self.dxilc(line), status)
    }
}

#[track_caller]
fn run(command: &mut Command, status: i32) -> Output {
    let output = command.output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{stderr}\n{stdout}");
    output
}

#[track_caller]
fn messages(command: &mut Command, status: i32) -> String {
    String::from_utf8(run(command, status).stderr).unwrap()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

fn is_signed(container: &[u8]) -> bool {
    dxilc_container::digest_state(container) == DigestState::Valid
}

/// The names of a container's parts, with spaces between.
fn parts(container: &[u8]) -> String {
    let container = Container::parse(container).unwrap();
    container.parts().map(|part| part.name.to_string()).collect::<Vec<_>>().join(" ")
}
