//! The parts and the PDB that hold debug information.

use dxilc_container::{DebugName, FourCc, Part, ProgramPart, ShaderHash, write, write_pdb};
use dxilc_ir::{Error, Module, Result};
use dxilc_llvm::DebugInfo;

use crate::DebugOptions;

/// Adds the debug parts that `options` ask for to the other `parts` of the lowered `module`, in
/// DXC's order. Gives the PDB, if one is asked for.
pub(crate) fn add_parts(
    parts: &mut Vec<Part>,
    mut module: Module,
    mut info: DebugInfo,
    options: &DebugOptions,
) -> Result<Option<Vec<u8>>> {
    if let Some(arguments) = &options.arguments {
        info.set_arguments(&mut module.cx, arguments);
    }
    if !options.sources.is_empty() {
        info.set_sources(&mut module.cx, &options.sources);
    }
    info.restore(&mut module);
    let bitcode = dxilc_llvm::write_bitcode(&module)?;
    let code = parts.iter().find(|part| part.name == FourCc::DXIL).map_or(&[][..], |it| &it.data);
    let code = ProgramPart::parse(code).map_err(|error| Error::unlocated(error.to_string()))?;
    let hashed = if options.hash_source { &bitcode } else { code.bitcode };
    let hash = ShaderHash { includes_source: options.hash_source, ..ShaderHash::of(hashed) };
    let name = options.pdb_name.clone().unwrap_or_else(|| format!("{hash}.pdb"));
    let debug_code = Part::new(FourCc::ILDB, ProgramPart { bitcode: &bitcode, ..code }.to_bytes());
    let identity = [
        Part::new(FourCc::ILDN, DebugName(&name).to_bytes()),
        Part::new(FourCc::HASH, hash.to_bytes()),
    ];

    let mut take =
        |name| parts.iter().position(|part| part.name == name).map(|at| parts.remove(at));
    let (reflection, _, code) = (take(FourCc::STAT), take(FourCc::HASH), take(FourCc::DXIL));
    let pdb = options.pdb.then(|| {
        let parts: Vec<_> =
            identity.iter().chain(&reflection).chain([&debug_code]).cloned().collect();
        write_pdb(&write(&parts), hash.digest)
    });
    parts.extend(options.embed.then_some(debug_code).into_iter().chain(reflection));
    parts.extend(identity.into_iter().chain(code));
    Ok(pdb)
}
