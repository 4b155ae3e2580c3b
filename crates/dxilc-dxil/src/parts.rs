//! The container parts that follow from a module.

mod psv;
mod runtime_data;
mod signature;

use dxilc_container::{FourCc, Part, ProgramPart, ShaderHash};
use dxilc_ir::Module;
use dxilc_spec::SignatureKind;

use crate::Program;

/// All that a container needs beside the bitcode.
#[derive(Clone)]
pub(crate) struct Parts {
    derived: Vec<Part<'static>>,
    header: ProgramPart<'static>,
    has_hash: bool,
}

impl Parts {
    pub(crate) fn new(module: &Module, program: &Program) -> Self {
        Self {
            derived: program.derived_parts(module),
            header: program.program_part(&[]),
            has_hash: program.validator_version().at_least(1, 5),
        }
    }

    pub(crate) fn around(self, bitcode: &[u8]) -> Vec<Part<'static>> {
        let mut parts = self.derived;
        if self.has_hash {
            parts.push(Part::new(FourCc::HASH, ShaderHash::of(bitcode).to_bytes()));
        }
        parts.push(Part::new(FourCc::DXIL, ProgramPart { bitcode, ..self.header }.to_bytes()));
        parts
    }
}

impl Program {
    /// The parts that follow from a module whose ops are instructions, in DXC's order:
    /// SFI0, then RDAT in a library, and else the signatures, PSV0 and any RTS0.
    pub fn derived_parts(&self, module: &Module) -> Vec<Part<'static>> {
        let mut parts = Vec::with_capacity(10);
        let mut add = |name, data: Vec<u8>| parts.push(Part::new(name, data));
        add(FourCc::SFI0, self.flags.features().bits().to_le_bytes().into());
        if self.is_library() {
            add(FourCc::RDAT, self.runtime_data(module));
        }
        if let Some(entry) = self.shader() {
            add(FourCc::ISG1, self.signature_part(SignatureKind::Input));
            add(FourCc::OSG1, self.signature_part(SignatureKind::Output));
            if !entry.signature(SignatureKind::PatchOrPrimitive).elements.is_empty() {
                add(FourCc::PSG1, self.signature_part(SignatureKind::PatchOrPrimitive));
            }
            add(FourCc::PSV0, self.psv(module).to_bytes());
            if let Some(root) = &entry.root_signature {
                add(FourCc::RTS0, root.to_bytes());
            }
        }
        parts
    }

    /// All parts of a container around the bitcode of a module whose calls were raised since.
    pub fn parts(&self, module: &Module, bitcode: &[u8]) -> Vec<Part<'static>> {
        Parts::new(module, self).around(bitcode)
    }

    /// Bitcode under this program's header: the contents of DXIL, ILDB or STAT.
    pub fn program_part<'a>(&self, bitcode: &'a [u8]) -> ProgramPart<'a> {
        let &Self { stage, shader_model, dxil_version, .. } = self;
        ProgramPart { stage, shader_model, dxil_version, bitcode }
    }
}
