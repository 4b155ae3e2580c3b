//! What a container says about its shader, as data.

use dxilc_container::{Container, DigestState, FourCc, RootSignature, ShaderHash};
use dxilc_dxil::{Binding, Entry, Program, ResourceType, Variable};
use dxilc_ir::{Limits, Result};
use dxilc_spec::{ShaderFlags, ShaderModel, Stage, Version};

use crate::{read_part, unlocated};

/// What a container says about its shader. It displays as a summary.
#[derive(Clone, Debug)]
pub struct Reflection {
    pub stage: Stage,
    pub shader_model: ShaderModel,
    pub validator_version: Version,
    /// [`ShaderFlags::features`] tells what they ask of a device.
    pub flags: ShaderFlags,
    /// With their thread counts, signatures and root signatures.
    pub entries: Vec<Entry>,
    /// Cbuffers, then samplers, SRVs and UAVs.
    pub resources: Vec<BoundResource>,
    /// The name and size of each part.
    pub parts: Vec<(FourCc, usize)>,
    pub hash: Option<ShaderHash>,
    pub digest: DigestState,
}

/// A resource that a shader binds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoundResource {
    /// Empty if reflection data was stripped.
    pub name: String,
    pub binding: Binding,
    pub ty: ResourceType,
    /// The contents of a cbuffer or the element of a structured buffer, unless stripped.
    pub layout: Option<Variable>,
}

/// Describes a container, from its STAT part if it has one.
pub fn reflect(bytes: &[u8], limits: &Limits) -> Result<Reflection> {
    let container = Container::parse(bytes).map_err(unlocated)?;
    let mut module = read_part(&container, &[FourCc::DXIL, FourCc::STAT], limits)?;
    let mut program = Program::read(&module)?;
    let validator_version = program.validator_version();
    if container.part(FourCc::STAT).is_some() {
        module = read_part(&container, &[FourCc::STAT], limits)?;
        program.resources = Program::read(&module)?.resources;
    }
    if let Some((entry, part)) = program.entries.first_mut().zip(container.part(FourCc::RTS0)) {
        entry.root_signature = Some(RootSignature::parse(part).map_err(unlocated)?);
    }
    let resources =
        program.resources.iter().zip(program.layouts(&module.cx)?).map(|(it, layout)| {
            BoundResource { name: it.name.clone(), binding: it.binding, ty: it.ty, layout }
        });
    Ok(Reflection {
        stage: program.stage,
        shader_model: program.shader_model,
        validator_version,
        flags: program.flags,
        resources: resources.collect(),
        entries: program.entries,
        parts: container.parts().map(|part| (part.name, part.data.len())).collect(),
        hash: container.part(FourCc::HASH).map(ShaderHash::parse).transpose().map_err(unlocated)?,
        digest: dxilc_container::digest_state(bytes),
    })
}

impl Reflection {
    pub(crate) fn has_native_low_precision(&self) -> bool {
        self.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION)
    }

    pub(crate) fn digest_name(&self) -> &'static str {
        match self.digest {
            DigestState::Valid => "valid",
            DigestState::Absent => "absent",
            _ => "wrong",
        }
    }
}
