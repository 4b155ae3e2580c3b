//! Turns HLSL into unoptimized LLVM IR with stock clang and our `hlsl.h`.

use std::ffi::OsString;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

use crate::failure::{Failure, Result};
use crate::{files, header};

/// Less for clang to do and for us to read: lazy intrinsics, no lifetimes, no alias metadata.
const SPEED_FLAGS: [&str; 3] =
    ["-fdelayed-template-parsing", "-disable-lifetime-markers", "-relaxed-aliasing"];

/// What clang warns of and DXC does not, so that `-WX` means what it does there.
const QUIET_FLAGS: [&str; 5] = [
    "-Wno-sign-conversion",
    "-Wno-float-conversion",
    "-Wno-implicit-int-float-conversion",
    "-Wno-double-promotion",
    "-Wno-unknown-warning-option",
];

/// The scratch file that clang gets as its standard input.
const STDIN: &str = "stdin";

const VARIABLE: &str = "DXILC_CLANG";
const OLDEST: u32 = 21;
/// The last version whose name is looked for on `PATH`; a plain `clang` may be later.
const NEWEST_BY_NAME: u32 = 30;
const ADVICE: &str = "HLSL needs clang 21 or later (23 is best): install it from \
    https://releases.llvm.org, with `apt install clang-22` or with \
    `conda install -c conda-forge clang-23`, then put it on PATH or name it in DXILC_CLANG";

/// Clang, ready to compile one input.
pub(crate) struct Clang<'a> {
    program: PathBuf,
    input: &'a str,
    /// Holds the header, and what clang writes besides the IR.
    scratch: TempDir,
    pub source: Vec<u8>,
    is_substituted: bool,
}

impl<'a> Clang<'a> {
    pub(crate) fn new(input: &'a str, flags: &[OsString], limit: usize) -> Result<Self> {
        let name = files::input_name(input);
        let program =
            find().ok_or_else(|| Failure::at(name, format!("no clang found. {ADVICE}")))?;
        let source = files::read(input, limit)?;
        let prepare = || {
            let scratch = TempDir::with_prefix("dxilc")?;
            fs::write(scratch.path().join(header::NAME), header::for_source(&source, flags))?;
            if input == files::STANDARD {
                fs::write(scratch.path().join(STDIN), &source)?;
            }
            io::Result::Ok(scratch)
        };
        let scratch = prepare()
            .map_err(|error| Failure::at(name, format!("cannot write the header: {error}")))?;
        Ok(Self { program, input, scratch, source, is_substituted: false })
    }

    /// A path in a folder that lasts as long as `self`.
    pub(crate) fn scratch_file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// The IR of the input. Clang's messages go to `log`.
    pub(crate) fn compile(&self, flags: &[OsString], log: &mut String) -> Result<Vec<u8>> {
        // LLVM's optimizer moves wave operations, so ours starts from what the front end made.
        self.output(&["-fcgl"], flags, log)
    }

    /// The input after preprocessing, without the header.
    pub(crate) fn preprocess(&self, flags: &[OsString]) -> Result<String> {
        let text = self.output(&["-hlsl-no-stdinc", "-Xclang", "-E"], flags, &mut String::new())?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// The header and the input after preprocessing, with the definitions of macros.
    pub(crate) fn preprocess_whole(&self, flags: &[OsString], log: &mut String) -> Result<String> {
        let text = self.output(&["-Xclang", "-E", "-Xclang", "-dD"], flags, log)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// From now on, reads a preprocessed source in place of the input and the header.
    pub(crate) fn substitute(&mut self, source: &str) -> Result {
        self.is_substituted = true;
        fs::write(self.scratch_file(STDIN), source)
            .map_err(|error| self.failure(format!("cannot write the preprocessed source: {error}")))
    }

    /// The syntax tree as JSON, if it has at most `levels`.
    pub(crate) fn syntax_tree(
        &self,
        flags: &[OsString],
        levels: usize,
        log: &mut String,
    ) -> Result<Vec<u8>> {
        const INDENT: usize = 4;
        let (mut json, mut is_too_deep) = (Vec::new(), false);
        // The indentation would be most of the text, and grow with the square of the depth.
        let mut read = || {
            let (mut command, errors) = (
                self.command(&["-fcgl", "-Xclang", "-ast-dump=json"], flags)?,
                self.scratch_file("errors"),
            );
            let mut clang =
                command.stdout(Stdio::piped()).stderr(File::create(&errors)?).spawn()?;
            for line in
                clang.stdout.take().into_iter().flat_map(|it| BufReader::new(it).split(b'\n'))
            {
                let line = line?;
                let text = line.trim_ascii_start();
                is_too_deep = line.len() - text.len() > INDENT * levels;
                if is_too_deep {
                    clang.kill()?;
                    break;
                }
                json.extend_from_slice(text);
            }
            Ok(Output {
                status: clang.wait()?,
                stdout: std::mem::take(&mut json),
                stderr: fs::read(errors)?,
            })
        };
        let output = read();
        if is_too_deep {
            let cause = format!(
                "to be checked for clang's faults, code may nest at most {levels} levels deep"
            );
            return Err(self.failure(cause));
        }
        self.judge(output, log)
    }

    fn output(&self, action: &[&str], flags: &[OsString], log: &mut String) -> Result<Vec<u8>> {
        self.judge(self.command(action, flags).and_then(|mut clang| clang.output()), log)
    }

    /// What a run has printed, or why it failed.
    fn judge(&self, output: io::Result<Output>, log: &mut String) -> Result<Vec<u8>> {
        let output = output.map_err(|error| {
            self.failure(format!("cannot run {}: {error}. {ADVICE}", self.program.display()))
        })?;
        let messages = String::from_utf8_lossy(&output.stderr);
        if output.status.success() {
            *log += &messages;
            return Ok(output.stdout);
        }
        let program = self.program.display();
        if let Some(version) = self.version().filter(|&version| version < OLDEST) {
            return Err(self.failure(format!("{program} is clang {version}. {ADVICE}")));
        }
        // Clang's driver survives a crash of its front end, and may then exit as for an error.
        if output.status.code() == Some(1) && !messages.contains("Stack dump:") {
            *log += &messages;
            return Err(Failure::Logged);
        }
        let places = messages.lines().filter(|line| {
            line.split_once(".\t").is_some_and(|(frame, _)| frame.parse().is_ok_and(|n: u32| n > 0))
        });
        let places: String = places.flat_map(|line| ["\n", line]).collect();
        Err(self.failure(format!(
            "{program} crashed ({}), before dxilc saw the shader; another version may not{places}",
            output.status
        )))
    }

    /// The major version, which costs a process.
    fn version(&self) -> Option<u32> {
        let output = Command::new(&self.program).arg("--version").output().ok()?;
        let text = String::from_utf8_lossy(&output.stdout);
        text.split_once("clang version ")?.1.split('.').next()?.parse().ok()
    }

    fn command(&self, action: &[&str], flags: &[OsString]) -> io::Result<Command> {
        let mut command = Command::new(&self.program);
        command.args(["--no-default-config", "--driver-mode=dxc", "-fno-crash-diagnostics"]);
        command.args(action).args(["-Fc", "-", "-fdebug-compilation-dir=."]);
        command.args(cc1(SPEED_FLAGS)).args(QUIET_FLAGS);
        command.args(cc1(["-fno-access-control"])); // For the descriptor heaps.
        command.args(cc1([Path::new("-isystem"), self.scratch.path()]));
        let input = if self.is_substituted { files::STANDARD } else { self.input };
        if self.is_substituted {
            command.arg("-hlsl-no-stdinc").args(cc1(["-main-file-name", self.input]));
        }
        command.args(flags).arg("--").arg(input);
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        let stdin = match input {
            files::STANDARD => File::open(self.scratch_file(STDIN))?.into(),
            _ => Stdio::null(),
        };
        command.stdin(stdin);
        Ok(command)
    }

    pub(crate) fn failure(&self, message: impl Display) -> Failure {
        Failure::at(files::input_name(self.input), message)
    }
}

/// Flags for clang's front end, as its driver takes them.
pub(crate) fn cc1<T: Into<OsString>>(
    flags: impl IntoIterator<Item = T>,
) -> impl Iterator<Item = OsString> {
    flags.into_iter().flat_map(|flag| ["-Xclang".into(), flag.into()])
}

fn find() -> Option<PathBuf> {
    if let Some(program) = std::env::var_os(VARIABLE).filter(|name| !name.is_empty()) {
        return Some(program.into());
    }
    let versioned = (OLDEST..=NEWEST_BY_NAME).rev().map(|version| format!("clang-{version}"));
    versioned.chain(["clang".into()]).find_map(|name| which::which(name).ok())
}
