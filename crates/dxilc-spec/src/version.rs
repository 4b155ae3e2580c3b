//! Versions of the shader model, of DXIL and of the validator.

use std::fmt;

/// A `major.minor` version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
}

/// A shader model, such as 6.6.
pub type ShaderModel = Version;

impl Version {
    /// The newest shader model that the tables describe.
    pub const LATEST_SHADER_MODEL: Self = Self::new(6, 9);
    /// The newest validator whose rules and layouts are known.
    pub const LATEST_VALIDATOR: Self = Self::new(1, 9);
    /// The validator version of a module that is never to be validated.
    pub const UNVALIDATED: Self = Self::new(0, 0);

    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }

    /// Whether this is `major.minor` or later. 0.0, the validator version of a module that is
    /// never validated, counts as later than every other, as it does in DXC.
    pub fn at_least(self, major: u32, minor: u32) -> bool {
        self == Self::UNVALIDATED || self >= Self::new(major, minor)
    }

    /// Parses `major.minor`.
    pub fn parse(text: &str) -> Option<Self> {
        let (major, minor) = text.split_once('.')?;
        Some(Self::new(major.parse().ok()?, minor.parse().ok()?))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}
