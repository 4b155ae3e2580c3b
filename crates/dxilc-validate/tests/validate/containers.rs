//! Tests of parts, digests and messages, and of bytes that are no valid container.

use dxilc_container::{Container, FourCc, Part};
use dxilc_dxil::{Program, raise};
use dxilc_ir::Limits;
use dxilc_validate::{Position, Rule, check_container, check_module, sign_container};

use crate::assemble::{assemble, files, module_text, read, violations, write};

type Change = fn(&mut Vec<u8>);

/// Changes to the container of `buffers.ll`, and the rule that each breaks.
pub(crate) const PART_CASES: &[(Rule, Change)] = &[
    (Rule::ContainerContentInvalid, |bytes| bytes.truncate(100)),
    (Rule::ContainerDigest, |bytes| bytes[4] ^= 1),
    (Rule::ContainerPartInvalid, |bytes| add(bytes, FourCc(*b"ABCD"), Vec::new())),
    (Rule::ContainerPartInvalid, |bytes| add(bytes, FourCc::HASH, vec![0; 16])),
    (Rule::ContainerPartInvalid, |bytes| add(bytes, FourCc::RDAT, Vec::new())),
    (Rule::ContainerPartMatches, |bytes| flip(bytes, FourCc::SFI0, 0)),
    (Rule::ContainerPartMatches, |bytes| flip(bytes, FourCc::ISG1, 0)),
    (Rule::ContainerPartMatches, |bytes| flip(bytes, FourCc::PSV0, 56)),
    (Rule::ContainerPartMissing, |bytes| {
        edit(bytes, |all| all.retain(|it| it.name != FourCc::PSV0))
    }),
    (Rule::ContainerPartMissing, |bytes| {
        edit(bytes, |all| all.retain(|it| it.name != FourCc::DXIL))
    }),
    (Rule::ContainerPartRepeated, |bytes| edit(bytes, |all| all.push(all[0].clone()))),
    (Rule::ContainerRootSignatureIncompatible, |bytes| {
        // Version 1.1, without parameters or samplers.
        add(bytes, FourCc::RTS0, [2, 0, 24, 0, 24, 0].map(u32::to_le_bytes).concat());
    }),
    (Rule::MetaTarget, |bytes| {
        let mut module = read(&module_text("buffers"));
        module.cx.triple = module.cx.strings.intern("dxil-pc-shadermodel6.2-compute");
        *bytes = write(module);
    }),
    (Rule::MetaWellFormed, |bytes| {
        *bytes = assemble(&module_text("textures").replacen("%Texture* undef", "float* undef", 1));
    }),
    (Rule::SmProgramVersion, |bytes| {
        *bytes = assemble(&module_text("code").replace("i32 1, i32 8}", "i32 1, i32 9}"));
        flip(bytes, FourCc::DXIL, 0);
    }),
];

fn edit(bytes: &mut Vec<u8>, change: impl FnOnce(&mut Vec<Part>)) {
    let mut parts = Container::parse(bytes).unwrap().parts().collect();
    change(&mut parts);
    *bytes = dxilc_container::write(&parts);
}

fn add(bytes: &mut Vec<u8>, name: FourCc, data: Vec<u8>) {
    edit(bytes, |parts| parts.push(Part::new(name, data)));
}

fn flip(bytes: &mut Vec<u8>, name: FourCc, at: usize) {
    edit(bytes, |parts| {
        parts.iter_mut().find(|it| it.name == name).unwrap().data.to_mut()[at] ^= 1
    });
}

#[test]
fn each_change_to_a_container_breaks_its_rule() {
    let valid = assemble(&module_text("buffers"));
    for (index, (rule, change)) in PART_CASES.iter().enumerate() {
        let mut bytes = valid.clone();
        change(&mut bytes);
        let rules: Vec<_> = violations(&bytes).iter().map(|violation| violation.rule).collect();
        assert_eq!(rules, [*rule], "case {index}");
    }
}

#[test]
fn only_a_valid_container_is_signed() {
    let (limits, text) = (Limits::default(), module_text("code"));
    let mut valid = assemble(&text);
    assert_eq!(check_container(&valid, &limits), Ok(false));
    valid[4] = 1;
    assert_eq!(sign_container(&mut valid, &limits), Ok(()));
    assert_eq!(check_container(&valid, &limits), Ok(true));

    let mut invalid = assemble(&text.replace("%id, 3", "%id, 0"));
    assert!(sign_container(&mut invalid, &limits).is_err());
    assert_eq!(invalid[4..20], [0; 16]);
}

#[test]
fn a_message_names_the_rule_and_the_instruction() {
    let text = module_text("code").replace("%id, 3", "%id, 0");
    let mut module = read(&text);
    raise(&mut module).unwrap();
    let found = check_module(&module, &Program::read(&module).unwrap()).unwrap_err();
    let expected = "Instr.NoUDivByZero: an unsigned divisor must not be the constant zero \
                    (at `%third = udiv i32 %id, 0` in function `main`)";
    assert_eq!(Vec::from_iter(found.iter().map(ToString::to_string)), [expected]);
    assert!(text[found[0].origin.offset().unwrap()..].starts_with("%third = udiv"));
}

#[test]
fn debug_information_gives_the_source_position() {
    let text = module_text("code").replace("%id, 3", "%id, 0");
    let with_debug_info = text.replace("%id, 0", "%id, 0, !dbg !20")
        + r#"!llvm.dbg.cu = !{!23}
             !23 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !22)
             !20 = !DILocation(line: 7, column: 12, scope: !21)
             !21 = !DISubprogram(name: "main", scope: !22, file: !22, line: 5)
             !22 = !DIFile(filename: "third.hlsl", directory: "")
          "#;
    let debug = assemble(&with_debug_info);
    let mut bytes = assemble(&text);
    add(
        &mut bytes,
        FourCc::ILDB,
        Container::parse(&debug).unwrap().part(FourCc::DXIL).unwrap().into(),
    );
    let expected = Position { file: "third.hlsl".into(), line: 7, column: 12 };
    assert_eq!(violations(&bytes)[0].position, Some(expected));
}

#[test]
fn the_number_of_violations_is_bounded() {
    let divisions: String = (0..1000).map(|it| format!("%zero{it} = udiv i32 %id, 0\n")).collect();
    let text = module_text("code").replace("ret void", &(divisions + "ret void"));
    assert_eq!(violations(&assemble(&text)).len(), 32);
}

#[test]
fn a_signed_container_with_any_byte_changed_is_refused_without_a_panic() {
    for (name, _) in files() {
        let mut bytes = assemble(&module_text(&name));
        sign_container(&mut bytes, &Limits::default()).unwrap();
        for at in 0..bytes.len() {
            bytes[at] ^= 1 << (at % 7);
            assert!(!violations(&bytes).is_empty(), "byte {at} of {name}");
            bytes[at] ^= 1 << (at % 7);
        }
    }
}
