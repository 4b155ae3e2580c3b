//! The rules on each part, against the module.

use dxilc_container::{Container, Error, FourCc, Part, ProgramPart, Psv, RootSignature, Subobject};
use dxilc_dxil::Program;
use dxilc_spec::{SignatureKind, Stages};
use smallvec::SmallVec;

use crate::Rule;
use crate::checker::{Checker, Subject};
use crate::describe::Place;

/// Reflection in Direct3D 11's form.
const RDEF: FourCc = FourCc(*b"RDEF");
const HASH_BYTES: usize = 20;
const VERSION_HEADER_BYTES: usize = 16;
const HAS_THIRD_SIGNATURE: Stages = Stages::TESSELLATION.union(Stages::MESH);

/// A library's subobjects are in RDAT alone, which is then compared with itself.
pub(super) fn read_subobjects(container: &Container, program: &mut Program) -> Result<(), Error> {
    if let Some(part) = container.part(FourCc::RDAT).filter(|_| program.is_library()) {
        program.subobjects = Subobject::parse_all(part)?;
    }
    Ok(())
}

pub(super) fn check(checker: &Checker, container: &Container) {
    let subject = &checker.at(Place::Module);
    let mut names: SmallVec<[FourCc; 16]> = container.parts().map(|part| part.name).collect();
    names.sort_unstable();
    if let Some(pair) = names.windows(2).find(|pair| pair[0] == pair[1]) {
        return subject.report(Rule::ContainerPartRepeated, &pair[0]);
    }
    container.parts().for_each(|part| check_part(subject, &part));
    for &name in required_parts(checker.program) {
        subject.require_that(names.contains(&name), Rule::ContainerPartMissing, name);
    }
}

fn required_parts(program: &Program) -> &'static [FourCc] {
    const OF_SHADERS: &[FourCc] =
        &[FourCc::PSG1, FourCc::ISG1, FourCc::OSG1, FourCc::SFI0, FourCc::PSV0];
    match program.shader().map(|entry| entry.signature(SignatureKind::PatchOrPrimitive)) {
        None => &[FourCc::RDAT],
        Some(third) => &OF_SHADERS[usize::from(third.elements.is_empty())..],
    }
}

fn check_part(subject: &Subject, Part { name, data }: &Part) {
    let Checker { module, program, .. } = subject.checker;
    let is_signature = |kind| **data == program.signature_part(kind);
    let matches = match (*name, program.is_library()) {
        (FourCc::DXIL | FourCc::ILDB, _) => return check_header(subject, data),
        (FourCc::STAT | FourCc::ILDN | FourCc::PRIV | RDEF, _) => true,
        (FourCc::HASH, _) if data.len() == HASH_BYTES => true,
        (FourCc::SFI0, _) => **data == program.flags.features().bits().to_le_bytes(),
        (FourCc::ISG1, false) => is_signature(SignatureKind::Input),
        (FourCc::OSG1, false) => is_signature(SignatureKind::Output),
        (FourCc::PSG1, false) => {
            HAS_THIRD_SIGNATURE.has(program.stage) && is_signature(SignatureKind::PatchOrPrimitive)
        }
        (FourCc::PSV0, false) => is_pipeline_state(data, &program.psv(module)),
        (FourCc::RTS0, false) => return check_root_signature(subject, data),
        (FourCc::RDAT, true) => **data == program.runtime_data(module),
        (FourCc::VERS, true) if is_compiler_version(data) => true,
        _ => return subject.report(Rule::ContainerPartInvalid, name),
    };
    subject.require_that(matches, Rule::ContainerPartMatches, name);
}

fn check_header(subject: &Subject, data: &[u8]) {
    let stated = ProgramPart::parse(data).map(|part| part.shader_model);
    subject.require(stated == Ok(subject.checker.program.shader_model), Rule::SmProgramVersion);
}

/// Other producers order the part's strings and indices differently, which changes no meaning.
fn is_pipeline_state(data: &[u8], expected: &Psv) -> bool {
    data == expected.to_bytes()
        || Psv::parse(data).is_ok_and(|found| found.to_bytes() == expected.to_bytes())
}

fn check_root_signature(subject: &Subject, data: &[u8]) {
    let Checker { module, program, .. } = subject.checker;
    let rule = Rule::ContainerRootSignatureIncompatible;
    match RootSignature::parse(data)
        .map(|it| it.check_shader(program.stage, &program.psv(module).resources))
    {
        Ok(Ok(())) => {}
        Ok(Err(error)) => subject.report(rule, &error),
        Err(error) => subject.report(rule, &error),
    }
}

/// A header that ends in the length of at most two terminated strings, then those, then padding.
fn is_compiler_version(data: &[u8]) -> bool {
    let Some((&[.., a, b, c, d], rest)) = data.split_first_chunk::<VERSION_HEADER_BYTES>() else {
        return false;
    };
    let len = u32::from_le_bytes([a, b, c, d]) as usize;
    rest.split_at_checked(len).is_some_and(|(strings, padding)| {
        rest.len() == len.next_multiple_of(4)
            && padding.iter().chain(strings.last()).all(|&byte| byte == 0)
            && strings.iter().filter(|&&byte| byte == 0).count() <= 2
    })
}
