//! WGSL and SPIR-V to validated modules, with naga's errors as ours.

use dxilc_ir::{Error, Origin, Result};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use crate::origin;

/// A validated module.
#[derive(Debug)]
pub struct Shader {
    pub module: naga::Module,
    pub info: ModuleInfo,
}

/// Parses and validates WGSL. The origin of an error is a byte offset in `source`.
pub fn parse_wgsl(source: &str) -> Result<Shader> {
    // Spaces in place of a byte order mark keep the offsets.
    let unmarked = source.strip_prefix('\u{feff}').map(|rest| format!("   {rest}"));
    let module =
        naga::front::wgsl::parse_str(unmarked.as_deref().unwrap_or(source)).map_err(|error| {
            let mut message = error.message().to_owned();
            let labels = error.labels().map(|(_, label)| label);
            for detail in labels.chain(error.notes()) {
                if !message.contains(detail) {
                    message = format!("{message}; {detail}");
                }
            }
            let place = error.labels().next().map(|(span, _)| origin(span));
            Error::new(place.unwrap_or_default(), message)
        })?;
    validate(module)
}

/// Parses and validates SPIR-V. Positions stay as the shader writes them: Y is not flipped.
pub fn parse_spirv(bytes: &[u8]) -> Result<Shader> {
    use naga::front::spv;
    let options = spv::Options { adjust_coordinate_space: false, ..spv::Options::default() };
    let module = spv::parse_u8_slice(bytes, &options);
    validate(module.map_err(|error| with_causes(Origin::default(), &error))?)
}

fn validate(module: naga::Module) -> Result<Shader> {
    // What Direct3D lacks is refused in translation, and only if the entry point uses it.
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = validator.validate(&module).map_err(|error| {
        let innermost = error.spans().last().map(|&(span, _)| origin(span));
        with_causes(innermost.unwrap_or_default(), error.as_inner())
    })?;
    Ok(Shader { module, info })
}

/// An error whose message is the whole chain of causes.
pub(crate) fn with_causes(origin: Origin, error: &dyn std::error::Error) -> Error {
    let chain = std::iter::successors(Some(error), |error| error.source());
    Error::new(origin, chain.map(ToString::to_string).collect::<Vec<_>>().join(": "))
}
