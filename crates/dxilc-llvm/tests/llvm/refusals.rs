//! Bad input is refused, with its cause and its place.

use crate::{MODERN_BITCODE, read};

/// `marked` has a `^` where the error must point.
#[track_caller]
fn assert_refused(marked: &str, message: &str) {
    let error = read(marked.replacen('^', "", 1)).unwrap_err();
    assert_eq!((&*error.message, error.origin.offset()), (message, marked.find('^')), "{marked}");
}

#[test]
fn modules() {
    const MISFIT: &str = "this constant does not fit its type";
    for (marked, message) in [
        ("^float4 main() {}", "expected a function, variable, type or metadata"),
        ("@g = global ^bfloat 0.0", "DXIL has no type `bfloat`"),
        ("@g = global ^%T undef", "this type is not defined"),
        ("%T = type {} ^%T = type {}", "this type is defined twice"),
        ("@g = global ptr ^@h", "this name is not declared"),
        ("@g = global i8 0 ^@g = global i8 0", "this name is declared twice"),
        ("@g = global float ^0x3FB999999999999A", MISFIT),
        ("@g = global half ^f0x10000", MISFIT),
        ("@g = global i8 ^true", MISFIT),
        ("@g = global [1 x i8] [i8 0, ^i8 0]", MISFIT),
        ("@g = global [2 x i8] ^[i8 0]", "this constant has too few members"),
        ("@g = global i8 0, align ^3", "an alignment must be a power of two"),
        ("@g = global [^99999999999 x i8] undef", "expected a smaller number"),
        ("@g = ^addrspace: global i8 0", "expected `global` or `constant`"),
        ("!n = !{^!7}", "this metadata is not defined"),
        ("!n = !{^!\"text\"}", "expected a metadata node"),
        ("!0 = !{} ^!0 = !{}", "this metadata is defined twice"),
        ("source_filename = ^\"a", "this string has no end"),
        ("define void @f() ^{ ret void", "this `{` is never closed"),
    ] {
        assert_refused(marked, message);
    }
}

#[test]
fn functions() {
    for (marked, message) in [
        ("%a = add i32 ^%b, 1", "this name is not defined"),
        ("br label ^%b c:", "this name is not defined"),
        ("%a = add i8 ^%i, 1", "this value has another type"),
        ("%a = add i8 %b, 1 ^%b = add i32 1, 1", "this value is used earlier with another type"),
        ("^%i = add i32 1, 1", "this name is already in use"),
        ("br label %a a: br label %a ^a:", "this label's name is already in use"),
        ("^%a = fence acquire", "this instruction has no result"),
        ("%a = icmp ^oeq i32 %i, 1", "expected a predicate"),
        ("%a = extractvalue { i8 } undef^, 1", "these indices do not fit the type"),
        ("call void ^@g()", "no function has this name"),
        ("call void ^%i()", "DXIL can only call a function by its name"),
        ("^invoke void @f()", "`invoke` cannot be compiled to DXIL"),
        ("%a = add i32 1, 1 ^b:", "expected an instruction"),
    ] {
        assert_refused(&format!("define void @f(i32 %i) {{ {marked} ret void }}"), message);
    }
}

#[test]
fn limits() {
    let nested = |open: &str| open.repeat(100_000);
    let splat = |index| format!("@g{index} = global <65536 x i32> splat (i32 {index})\n");
    for (input, cause) in [
        (format!("@g = global {}", nested("[1 x ")), "`nesting`"),
        (format!("@g = global i8{}", nested("*")), "`nesting`"),
        (format!("@g = global i8 {}", nested("add (i8 ")), "`nesting`"),
        (format!("!0 = {}", nested("!{")), "`nesting`"),
        (format!("!0 = {}", nested("!DILocation(scope: ")), "`nesting`"),
        ("%T = type { %T }".into(), "`nesting`"),
        ("@g = global i99999999 0".into(), "`integer_bits`"),
        ("@g = global <4000000000 x i8> splat (i8 1)".into(), "`value_scalars`"),
        ((0..100).map(splat).collect(), "far more than its own size"),
    ] {
        let attempt = std::thread::Builder::new().stack_size(1 << 20).spawn(|| read(input).err());
        let error = attempt.unwrap().join().unwrap().unwrap();
        assert!(error.message.contains(cause), "{error}");
    }
}

#[test]
fn bytes_that_are_not_text() {
    let error = read(b"; caf\xE9").unwrap_err();
    assert_eq!(error.to_string(), "this is neither UTF-8 text nor bitcode");
    assert_eq!(error.origin.offset(), Some(5));
}

#[test]
fn bitcode_that_is_cut_short() {
    let error = read(&MODERN_BITCODE[0][..1000]).unwrap_err();
    assert!(error.message.starts_with("the bitcode ends too early, at byte 100"), "{error}");
}

/// Bitcode states the type of a constant address, where text leaves it to the operands.
#[test]
fn an_address_has_the_lanes_and_the_space_of_its_operands() {
    for operands in ["ptr null, <2 x i32> zeroinitializer", "ptr addrspace(3) null, i32 1"] {
        let text = format!("define void @f() {{ %a = getelementptr i8, {operands} ret void }}");
        let mut module = read(text).unwrap();
        let body = module.bodies.values_mut().next().unwrap();
        let address = body.insts().next().unwrap();
        body[address].ty = dxilc_ir::Type::PTR;
        let error = dxilc_ir::verify(&module, &Default::default()).unwrap_err();
        assert!(error.message.contains("types do not fit"), "{error}");
    }
}
