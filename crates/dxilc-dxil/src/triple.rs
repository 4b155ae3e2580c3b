//! Target triples, such as `dxilv1.6-pc-shadermodel6.6-compute`.

use std::fmt;

use dxilc_spec::{ShaderModel, Stage, Version};

/// A version as a triple spells it, where the minor number may be missing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spelled {
    major: u32,
    minor: Option<u32>,
}

impl Spelled {
    fn parse(text: &str) -> Self {
        let mut numbers = text.split('.').map_while(|number| number.parse().ok());
        Self { major: numbers.next().unwrap_or(0), minor: numbers.next() }
    }
}

impl fmt::Display for Spelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.major)?;
        self.minor.map_or(Ok(()), |minor| write!(f, ".{minor}"))
    }
}

/// What a triple says. Any text is one.
pub(crate) struct Triple {
    pub(crate) is_dxil: bool,
    pub(crate) spelled_model: Spelled,
    pub(crate) dxil_version: Version,
    pub(crate) stage: Option<Stage>,
    /// The model is `6.x`, that of libraries meant for linking.
    is_open_ended: bool,
}

impl Triple {
    pub(crate) fn parse(text: &str) -> Self {
        let mut parts = text.split('-');
        let architecture = parts.next().and_then(|part| part.strip_prefix("dxil"));
        let model = parts.clone().find_map(|part| part.strip_prefix("shadermodel")).unwrap_or("");
        let (spelled_model, is_open_ended) = (Spelled::parse(model), model == "6.x");
        let implied = match spelled_model.minor {
            _ if is_open_ended => Version::LATEST_SHADER_MODEL.minor,
            minor => minor.unwrap_or(0),
        };
        let stated = architecture.and_then(|rest| Version::parse(rest.strip_prefix('v')?));
        Self {
            is_dxil: architecture.is_some(),
            spelled_model,
            dxil_version: stated.unwrap_or(Version::new(1, implied)),
            stage: parts.next_back().and_then(Stage::from_name),
            is_open_ended,
        }
    }

    /// The shader model, with what the triple leaves out filled in.
    pub(crate) fn shader_model(&self) -> ShaderModel {
        match self.spelled_model {
            _ if self.is_open_ended => Version::LATEST_SHADER_MODEL,
            Spelled { major: 0, .. } => Version::new(6, self.dxil_version.minor),
            Spelled { major, minor } => Version::new(major, minor.unwrap_or(0)),
        }
    }
}
