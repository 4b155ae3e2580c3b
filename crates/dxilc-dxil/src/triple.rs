//! Target triples, such as `dxilv1.6-pc-shadermodel6.6-compute`.

use dxilc_spec::{ShaderModel, Stage, Version};

/// The shader model of libraries that are meant for linking.
const OPEN_ENDED: &str = "6.x";

/// What a triple says. Any text is one.
pub(crate) struct Triple<'a> {
    pub(crate) is_dxil: bool,
    pub(crate) dxil_version: Version,
    /// With what the triple leaves out filled in.
    pub(crate) shader_model: ShaderModel,
    model: &'a str,
    environment: &'a str,
}

impl<'a> Triple<'a> {
    pub(crate) fn parse(text: &'a str) -> Self {
        let mut parts = text.split('-');
        let architecture = parts.next().and_then(|part| part.strip_prefix("dxil"));
        let model = parts.clone().find_map(|part| part.strip_prefix("shadermodel")).unwrap_or("");
        let mut numbers = model.split('.').map_while(|number| number.parse().ok());
        let stated = architecture.and_then(|rest| Version::parse(rest.strip_prefix('v')?));
        let shader_model = match numbers.next() {
            _ if model == OPEN_ENDED => Version::LATEST_SHADER_MODEL,
            Some(major) => Version::new(major, numbers.next().unwrap_or(0)),
            None => Version::new(6, stated.map_or(0, |version| version.minor)),
        };
        let implied = Version::new(1, if shader_model.major == 6 { shader_model.minor } else { 0 });
        Self {
            is_dxil: architecture.is_some(),
            dxil_version: stated.unwrap_or(implied),
            shader_model,
            model,
            environment: parts.next_back().unwrap_or(""),
        }
    }

    pub(crate) fn stage(&self) -> Option<Stage> {
        Stage::from_name(self.environment)
    }

    /// The shader model as LLVM prints it: with no more numbers than the triple has.
    pub(crate) fn spelled_model(&self) -> &str {
        if self.model.split('.').all(|number| number.parse::<u32>().is_ok()) {
            self.model
        } else {
            "0"
        }
    }

    /// The stage as LLVM prints it.
    pub(crate) fn spelled_stage(&self) -> &str {
        if self.stage().is_some() || self.environment == "rootsignature" {
            self.environment
        } else {
            "unknown"
        }
    }
}
