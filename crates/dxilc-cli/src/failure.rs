//! The ways a command ends badly.

use std::fmt::Display;

use dxilc::Diagnostic;
use dxilc::flags::UsageError;

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

pub(crate) enum Failure {
    /// The command line is wrong.
    Usage(String),
    /// The input was refused, or a file or clang failed us.
    Refused(Vec<Diagnostic>),
    /// The reasons are already in the log.
    Logged,
}

impl Failure {
    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::Usage(message.into())
    }

    pub(crate) fn at(file: &str, message: impl Display) -> Self {
        Diagnostic::new(file, message).into()
    }

    /// Logs the reason, and returns the exit status.
    pub(crate) fn report(self, log: &mut String) -> u8 {
        match self {
            Self::Usage(message) => {
                *log += &format!("dxilc: error: {message}\nTry `dxilc --help`.\n");
                2
            }
            Self::Refused(diagnostics) => {
                log.extend(diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")));
                1
            }
            Self::Logged => 1,
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Refused(vec![diagnostic])
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self::Refused(diagnostics)
    }
}

impl From<UsageError> for Failure {
    fn from(error: UsageError) -> Self {
        Self::Usage(error.0)
    }
}
