//! `validate`, `dis`, `asm` and `info`.

use crate::{Folder, assert_has, is_signed, parts};

const EMPTY_SHADER: &str = r#"target triple = "dxil-pc-shadermodel6.0-compute"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  ret void
}"#;

#[test]
fn validate_tells_missing_and_wrong_digests_apart_and_signs() {
    let folder = Folder::new();
    let signed = folder.container("blur.ll");
    let mut wrong = signed.clone();
    wrong[4] ^= 1;
    folder.write("signed", &signed);
    folder.write("wrong", wrong);
    folder.ok("blur.ll -Vd -Fo unsigned");

    assert_eq!(folder.messages("validate signed", 0), "");
    assert_has(&folder.messages("validate unsigned", 0), "unsigned: note: it is valid, but has no");
    let messages = folder.messages("validate bad.ll signed wrong", 1);
    let files: Vec<_> = messages.lines().map(|line| line.split(": error").next()).collect();
    assert_eq!(files, [Some("bad.ll"), Some("wrong")]);

    folder.messages("validate --sign unsigned bad.ll wrong", 1);
    assert_eq!([folder.read("unsigned"), folder.read("wrong")], [signed.clone(), signed]);
    assert_eq!(folder.text("bad.ll"), crate::BAD_IR);
}

#[test]
fn a_listing_assembles_only_if_it_is_valid() {
    let folder = Folder::new();
    folder.ok("blur.ll -Fo blur.dxil -Fc listing");
    let listing = folder.ok("dis blur.dxil");
    assert_eq!(listing, folder.text("listing"));
    folder.ok("asm listing -o again");
    assert!(is_signed(&folder.read("again")));
    assert_has(&folder.ok("dis again"), "@dx.op.barrier(i32 80, i32 9)");

    folder.write("invalid", listing.replace("(i32 80, i32 9)", "(i32 80, i32 0)"));
    assert_has(&folder.messages("asm invalid -o refused", 1), "Barrier");
    assert!(!folder.path("refused").exists());
}

#[test]
fn info_names_the_resources() {
    let folder = Folder::new();
    folder.ok("blur.ll -Fo blur.dxil");
    assert_has(&folder.ok("info blur.dxil"), "Settings");
    let json = folder.ok("info --json blur.dxil");
    assert!(json.starts_with('{') && json.ends_with("}\n"), "{json}");
    let packed: String = json.split_whitespace().collect();
    assert_has(
        &packed,
        r#""name":"Output","class":"UAV","kind":"StructuredBuffer","space":0,"register":0"#,
    );
    assert_has(
        &packed,
        r#"{"name":"Radius","type":"int","elements":null,"offset":4,"size":4,"used":true"#,
    );
    assert_has(&folder.messages("info blur.ll", 1), "not a DXIL container");
}

#[test]
fn a_listing_carries_the_root_signature_and_subobjects() {
    let folder = Folder::new();
    folder.write("empty.ll", EMPTY_SHADER);
    folder.write("library.ll", "target triple = \"dxil-pc-shadermodel6.3-library\"");
    // Version 1.1, with a flag but no parameters.
    let root = r#"!{[24 x i8] c"\02\00\00\00\00\00\00\00\18\00\00\00\00\00\00\00\18\00\00\00\01\00\00\00"}"#;
    let group = r#"!{!"group", i32 11, i32 1, !"intersect", !"any", !"closest"}"#;
    for (line, name, node, part) in [
        ("empty.ll", "dx.rootSignature", root, "RTS0"),
        ("library.ll -validator-version 1.8", "dx.subobjects", group, "RDAT"),
    ] {
        folder.write("listing", folder.ok(line) + &format!("!{name} = !{{!99}}\n!99 = {node}\n"));
        folder.ok("asm listing -o first");
        assert_has(&parts(&folder.read("first")), part);
        folder.ok("dis first -o listing");
        assert!(folder.text("listing").ends_with(&format!(" = {node}\n")));
        folder.ok("asm listing -o second");
        assert_eq!(folder.read("first"), folder.read("second"));
    }
}

#[test]
#[ignore = "needs llvm-bcanalyzer-22"]
fn the_table_of_types_has_a_pointer_to_each_function() {
    let folder = Folder::new();
    let container = folder.container("blur.ll");
    let start = container.windows(4).rposition(|bytes| bytes == b"BC\xC0\xDE").unwrap();
    folder.write("a.bc", &container[start..]);
    let dump = crate::run(&mut folder.program("llvm-bcanalyzer-22", "-dump a.bc"), 0).stdout;
    let dump = String::from_utf8(dump).unwrap();
    let types = dump.split("<FUNCTION op0=").skip(1).filter_map(|rest| rest.split(' ').next());
    assert!(types.inspect(|ty| assert_has(&dump, &format!("<POINTER op0={ty} "))).count() > 3);
}
