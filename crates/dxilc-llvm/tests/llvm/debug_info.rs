//! Debug info, from modern input to LLVM 3.7.

use dxilc_ir::{Module, Op, SourcePosition};
use dxilc_llvm::{DebugInfo, ReadOptions, add_line_info, print, strip_debug_info, write_bitcode};

use crate::{DEBUG, DEBUG_BITCODE, read, reprint};

/// Enough of a compile for code whose only pointers are those of its locals.
pub(crate) fn type_pointers(module: &mut Module) {
    module.cx.typed_pointers = true;
    module.cx.triple = module.cx.strings.intern("dxil-ms-dx");
    for body in module.bodies.values_mut() {
        for inst in body.insts().collect::<Vec<_>>() {
            if let Op::Alloca(ty) = body[inst].op {
                body[inst].ty = module.cx.pointer_to(ty, 0);
            }
        }
    }
}

/// The bitcode without debug info, and with it.
fn finish(mut module: Module) -> [Vec<u8>; 2] {
    let info = DebugInfo::take(&mut module).unwrap();
    type_pointers(&mut module);
    let plain = write_bitcode(&module).unwrap();
    info.restore(&mut module);
    [plain, write_bitcode(&module).unwrap()]
}

#[test]
fn it_takes_the_form_of_llvm_3_7() {
    let expected = include_str!("fixtures/debug-3.7.ll");
    for input in [DEBUG.as_bytes(), DEBUG_BITCODE[0], DEBUG_BITCODE[1]] {
        let [_, bitcode] = finish(read(input).unwrap());
        assert_eq!(reprint(bitcode), expected);
    }
    assert_eq!(reprint(write_bitcode(&read(expected).unwrap()).unwrap()), expected);
}

#[test]
fn a_field_that_leads_to_the_wrong_kind_of_node_is_dropped() {
    let [_, bitcode] =
        finish(read(DEBUG.replace("!DISubroutineType(types:", "!DIBasicType(size: 8) ;")).unwrap());
    let text = reprint(bitcode);
    let subprograms: Vec<_> = text.lines().filter(|line| line.contains("!DISubprogram")).collect();
    assert!(
        !subprograms.is_empty() && subprograms.iter().all(|it| !it.contains("type:")),
        "{text}"
    );
}

#[test]
fn so_is_a_list_that_is_none_or_holds_the_wrong_kind() {
    for types in ["!DIFile(filename: \"x\", directory: \"\")", "!{!{}}"] {
        let broken = format!("!DISubroutineType(types: {types}) ;");
        let [_, bitcode] =
            finish(read(DEBUG.replace("!DISubroutineType(types:", &broken)).unwrap());
        assert!(reprint(bitcode).contains("!DISubroutineType(types: null)"));
    }
}

#[test]
fn stripping_leaves_the_plain_module() {
    let [plain, full] = finish(read(DEBUG).unwrap());
    let mut module = read(full).unwrap();
    assert!(strip_debug_info(&mut module));
    assert_eq!(write_bitcode(&module).unwrap(), plain);
    assert!(!strip_debug_info(&mut module));
}

#[test]
fn a_variable_whose_value_was_deleted_is_undefined() {
    let mut module = read(DEBUG.replace("mul i32 %sum, %sum", "mul i32 %x, %x")).unwrap();
    let body = module.bodies.values_mut().next().unwrap();
    let sum = body.insts().nth(1).unwrap();
    body.remove(sum);
    body.sweep();
    let [_, bitcode] = finish(module);
    assert_eq!(reprint(bitcode).matches("@llvm.dbg.value(metadata i32 undef").count(), 2);
}

#[test]
fn positions_are_known_without_the_rest() {
    for input in [DEBUG.as_bytes(), DEBUG_BITCODE[1]] {
        let module = dxilc_llvm::read(input, &ReadOptions::default()).unwrap();
        assert!(!print(&module).contains("DIBasicType"));
        let body = module.bodies.values().next().unwrap();
        let location = body[body.insts().nth(2).unwrap()].origin.debug.unwrap();
        let at = |line, column| SourcePosition {
            directory: "/shaders",
            file: "twice.hlsl",
            line,
            column,
        };
        assert!(module.cx.source_positions(location).eq([at(10, 12), at(7, 5)]));
    }
}

#[test]
fn input_without_any_is_its_own_source() {
    let source = "define void @f() {\n\n   ret void\n}";
    let mut module = read(source).unwrap();
    add_line_info(&mut module, "f.ll", source);
    let [_, bitcode] = finish(module);
    let text = reprint(bitcode);
    assert!(text.contains("!DILocation(line: 3, column: 4,"), "{text}");
    assert!(text.contains(r#"!{!"f.ll", !"define void @f() {\0A\0A   ret void\0A}"}"#), "{text}");
}
