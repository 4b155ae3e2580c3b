//! A module is the same through every format.

use dxilc_llvm::{ReadOptions, print, print_commented, write_bitcode};

use crate::{DEBUG, DEBUG_BITCODE, DXIL, MODERN, MODERN_BITCODE, read, reprint};

#[test]
fn text_prints_as_it_was_read() {
    assert_eq!(reprint(MODERN), MODERN);
    assert_eq!(reprint(DXIL), DXIL);
}

#[test]
fn line_ends_and_a_byte_order_mark_do_not_matter() {
    assert_eq!(reprint(format!("\u{feff}{}", MODERN.replace('\n', "\r\n"))), MODERN);
}

#[test]
fn modern_bitcode_reads_as_its_text_does() {
    MODERN_BITCODE.into_iter().for_each(|bitcode| assert_eq!(reprint(bitcode), MODERN));
    DEBUG_BITCODE.into_iter().for_each(|bitcode| assert_eq!(reprint(bitcode), reprint(DEBUG)));
}

#[test]
fn written_bitcode_reads_back() {
    assert_eq!(reprint(write_bitcode(&read(DXIL).unwrap()).unwrap()), DXIL);
}

#[test]
fn bitcode_does_not_depend_on_what_is_unused() {
    let unused = "\n!90 = !{i32 57, double -2.0, [2 x i64] zeroinitializer, i32 8}\n%Node";
    let written = |text: &str| write_bitcode(&read(text).unwrap()).unwrap();
    assert_eq!(written(&DXIL.replacen("\n%Node", unused, 1)), written(DXIL));
}

#[test]
fn a_phi_is_written_once_for_each_edge() {
    let once = DXIL.replace("[ %next, %6 ], [ %next, %6 ]", "[ %next, %6 ]");
    assert_eq!(reprint(write_bitcode(&read(once).unwrap()).unwrap()), DXIL);
}

#[test]
fn fast_math_is_never_made_looser() {
    for (modern, old) in [
        ("reassoc nnan ninf nsz arcp afn", "fdiv fast float"),
        ("reassoc nnan arcp contract afn", "fdiv nnan arcp float"),
        ("reassoc", "fdiv float"),
    ] {
        let module = read(DXIL.replace("fdiv fast", &format!("fdiv {modern}"))).unwrap();
        assert!(print(&module).contains(old), "{modern}");
        assert!(reprint(write_bitcode(&module).unwrap()).contains(old), "{modern}");
    }
}

#[test]
fn what_llvm_3_7_lacks_is_not_written() {
    let error = |text: &str| write_bitcode(&read(text).unwrap()).unwrap_err().to_string();
    assert_eq!(error(MODERN), "only a module with typed pointers can be written as DXIL");
    assert_eq!(error(&DXIL.replace("fdiv fast float %4,", "fneg float")), "LLVM 3.7 has no FNeg");
    let token = format!("{DXIL}declare token @make()");
    assert_eq!(error(&token), "DXIL has no type `token`");
}

#[test]
fn names_are_kept_only_on_request() {
    for input in [MODERN.as_bytes(), MODERN_BITCODE[1]] {
        let text = print(&dxilc_llvm::read(input, &ReadOptions::default()).unwrap());
        assert!(text.contains("%5 = sext i32 %4 to i64"));
    }
}

#[test]
fn the_alignment_of_a_fill_is_always_kept() {
    let call = "call void @llvm.memset(ptr align 8 null, i8 0, i32 8, i1 false)";
    let input = format!("define void @f() {{ {call} ret void }}");
    assert!(
        print(&dxilc_llvm::read(input.as_bytes(), &ReadOptions::default()).unwrap()).contains(call)
    );
}

#[test]
fn comments_follow_their_instructions() {
    let module = read("define void @f() { ret void }").unwrap();
    let text = print_commented(&module, &mut |out, body, inst| {
        out.push_str(&format!(" ; {:?}", body[inst].op));
    });
    assert_eq!(text, "\ndefine void @f() {\n  ret void ; Return\n}\n");
}
