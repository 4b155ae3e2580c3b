//! The user's flags for clang.

use std::ffi::OsString;

use dxilc::Options;

use super::dialect::Dialect;
use crate::failure::{Failure, Result};

#[derive(Default)]
pub(crate) struct Settings {
    flags: Vec<OsString>,
    pub dialect: Dialect,
    /// Warnings are neither shown nor errors. Clang still gives them, as some are hints to dxilc.
    pub is_quiet: bool,
}

impl Settings {
    pub(crate) fn pass(&mut self, flags: &[&str]) {
        self.flags.extend(flags.iter().map(OsString::from));
    }

    pub(crate) fn pass_value(&mut self, flags: &[&str]) -> std::result::Result<(), String> {
        self.pass(flags);
        Ok(())
    }

    /// All but those of the dialect.
    pub(super) fn command_line(&self, options: &Options) -> Result<Vec<OsString>> {
        let profile = options.profile.ok_or(Failure::usage("HLSL needs a profile: -T cs_6_0"))?;
        let mut flags: Vec<OsString> = vec!["-T".into(), profile.to_string().into()];
        if let Some(entry) = &options.entry {
            flags.extend(["-E".into(), entry.into()]);
        }
        flags.extend(self.flags.iter().cloned());
        flags.extend(self.is_quiet.then(|| "-Wno-error".into()));
        Ok(flags)
    }
}
