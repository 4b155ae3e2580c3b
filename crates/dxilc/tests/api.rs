//! The Rust API, as its users see it.

use std::thread;

use dxilc::{Compiler, Diagnostic, Limits, Options, Position, Source};

const BLUR: &str = include_str!("../../../examples/blur.ll");

fn compile(flags: &[&str], name: &str, text: &str) -> Result<Vec<u8>, Diagnostic> {
    let compiler = Compiler::new(Options::from_flags(flags.iter().copied()).unwrap());
    Ok(compiler.compile(Source::new(name, text))?.container)
}

#[test]
fn sixty_four_threads_with_small_stacks_make_the_same_bytes() {
    let compiler = Compiler::default();
    let compile = || compiler.compile(Source::new("blur.ll", BLUR)).unwrap().container;
    let alone = compile();
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(1 << 20).spawn_scoped(scope, compile);
        for thread in (0..64).map(spawn).collect::<Vec<_>>() {
            assert_eq!(thread.unwrap().join().unwrap(), alone);
        }
    });
}

#[test]
fn names_line_ends_and_byte_order_marks_change_nothing() {
    let saved = format!("\u{FEFF}{}", BLUR.replace('\n', "\r\n").replace("blur.hlsl", "é/b.hlsl"));
    assert_eq!(compile(&[], "C:\\Ünï\\b.ll", &saved), Ok(compile(&[], "a.ll", BLUR).unwrap()));
    assert_eq!(compile(&[], "a.ll", &BLUR.replace('\n', "\r")), compile(&[], "a.ll", BLUR));
}

#[test]
fn a_diagnostic_holds_its_place_and_its_line() {
    let text = "\u{FEFF}define void @main() {\r\n\t%\"é\" = frobnicate\r\n}\r\n";
    let error = compile(&[], "bad.ll", text).unwrap_err();
    assert_eq!(error.file, "bad.ll");
    assert_eq!(error.position, Some(Position { line: 2, column: 10 }));
    assert_eq!(error.source_line.as_deref(), Some("\t%\"é\" = frobnicate"));
    let shown = format!("bad.ll:2:10: error: {}\n\t%\"é\" = frobnicate\n\t       ^", error.message);
    assert_eq!(error.to_string(), shown);
}

#[test]
fn a_long_line_is_shown_around_the_caret() {
    let error = compile(&[], "long.ll", &format!("{}?", " ".repeat(100_000))).unwrap_err();
    let shown = error.to_string();
    let [_, line, caret] = shown.lines().collect::<Vec<_>>()[..] else { panic!("{shown}") };
    assert_eq!((line.find('?'), caret.find('^')), (Some(120), Some(120)));
}

#[test]
fn a_library_cannot_export_an_intrinsic() {
    let text =
        "target triple = \"dxil-pc-shadermodel6.3-library\"\ndefine void @llvm.trap() { ret void }";
    let refusal = compile(&[], "library.ll", text).unwrap_err();
    assert!(refusal.message.ends_with("an intrinsic cannot be defined"), "{refusal}");
}

#[test]
fn a_limit_is_named_when_it_is_passed() {
    let limits = Limits { input_bytes: 100, ..Limits::default() };
    assert_eq!(Options::from_flags(["-limit", "input_bytes=100"]).unwrap().limits, limits);
    let error = compile(&["-limit", "input_bytes=100"], "blur.ll", BLUR).unwrap_err();
    assert!(error.message.contains("`input_bytes` of 100"), "{error}");
}

#[test]
fn every_spelling_of_a_flag_means_the_same() {
    let usual = Options::from_flags(["-T", "cs_6_6", "-res-may-alias", "-denorm", "ftz"]).unwrap();
    assert_ne!(usual, Options::default());
    assert_eq!(Options::from_flags(["/Tcs_6_6", "/res_may_alias", "--denorm=ftz"]), Ok(usual));
}

#[test]
fn wrong_flags_say_what_is_wrong() {
    for (flags, message) in [
        ("-T", "-T needs a value: PROFILE"),
        ("-T cs_5_0", "-T: the compute stage has shader models 6.0 to 6.9"),
        ("-T xs_6_0", "-T: `xs_6_0` is not a profile such as cs_6_0"),
        ("-Odd", "unknown flag `-Odd`"),
        ("-Fd a.pdb", "-Fd, -Qembed_debug and -Zss need -Zi"),
        ("-limit depth=3", "-limit: there is no limit `depth`"),
    ] {
        assert_eq!(Options::from_flags(flags.split(' ')).unwrap_err().0, message);
    }
}

#[test]
fn debug_flags_choose_where_the_information_goes() {
    for (flags, embed, pdb, name) in [
        ("-Zi", true, false, None),
        ("-Zi -Qstrip_debug", false, false, None),
        ("-Fd a.pdb -Zi", false, true, Some("a.pdb")),
        ("-Zi -Fd folder/ -Qembed_debug", true, true, None),
    ] {
        let debug = Options::from_flags(flags.split(' ')).unwrap().debug;
        assert_eq!((debug.embed, debug.pdb, debug.pdb_name.as_deref()), (embed, pdb, name));
    }
}

#[test]
fn reflection_is_typed() {
    let container = compile(&[], "blur.ll", BLUR).unwrap();
    let reflection = Compiler::default().inspect(Source::new("blur.dxil", &container)).unwrap();
    assert_eq!(reflection.stage, dxilc::spec::Stage::Compute);
    let names: Vec<_> = reflection.resources.iter().map(|resource| &resource.name).collect();
    assert_eq!(names, ["Settings", "Input", "Output"]);
}
