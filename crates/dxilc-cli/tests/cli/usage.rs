//! Command lines, help and completions.

use std::fs::{self, File};

use crate::{Folder, assert_has, repository, run};

#[test]
fn wrong_usage_has_status_two() {
    let folder = Folder::new();
    for (line, message) in [
        ("", "expected one input file"),
        ("blur.ll bad.ll", "both `blur.ll` and `bad.ll`"),
        ("blur.ll -Frobnicate", "unknown flag `-Frobnicate`"),
        ("blur.ll -fvk-use-dx-layout", "-fvk-use-dx-layout is not supported"),
        ("blur.ll -Fo", "-Fo needs a value"),
        ("blur.ll -Fo blur.ll", "`blur.ll` is named twice"),
        ("blur.ll -Fh a.h -Vn a;b", "`a;b` is not a C identifier"),
        ("blur.hlsl -Fo a", "HLSL needs a profile"),
        ("opt blur.ll -passes=nothing", "there is no pass `nothing`"),
        ("batch list -j 0", "-j: "),
        ("completions csh", "one of bash"),
    ] {
        assert_has(&folder.messages(line, 2), message);
    }
}

#[test]
fn bad_input_is_located_and_leaves_the_output_alone() {
    let folder = Folder::new();
    folder.write("out.dxil", "old");
    let messages = folder.messages("bad.ll -Fo out.dxil", 1);
    assert!(messages.starts_with("bad.ll:2:3: error: "), "{messages}");
    assert!(messages.ends_with("\n  frobnicate\n  ^\n"), "{messages}");
    assert_eq!(folder.text("out.dxil"), "old");
    assert_has(&folder.messages("missing.ll", 1), "missing.ll: error: cannot read");
    assert_has(&folder.messages("blur.ll -limit input_bytes=9", 1), "`input_bytes` of 9");
}

#[test]
fn response_files_and_slashes_spell_the_same_flags() {
    let folder = Folder::new();
    let flags = "\u{FEFF}# A comment\r\n/Od /Tcs_6_6 -nologo\r\n/Fo \"a b#.dxil\" # another\r\n";
    folder.write("flags", flags);
    run(folder.dxilc("@flags").arg(folder.path("blur.ll")), 0);
    assert_eq!(folder.read("a b#.dxil"), folder.container("blur.ll -Od -T cs_6_6"));
    assert_ne!(folder.read("a b#.dxil"), folder.container("blur.ll"));
    folder.write("open", "-Od\n\"blur.ll");
    assert_has(&folder.messages("@open", 2), "open:2: a quote is not closed");
}

#[test]
fn standard_input_is_llvm_ir() {
    let folder = Folder::new();
    let input = File::open(folder.path("blur.ll")).unwrap();
    assert_eq!(run(folder.dxilc("- -Fo -").stdin(input), 0).stdout, folder.container("blur.ll"));
}

#[test]
fn opt_prints_reports_to_standard_error() {
    let folder = Folder::new();
    let output =
        run(&mut folder.dxilc("opt blur.ll -passes=print<dxil-metadata> -disable-output"), 0);
    assert_has(&String::from_utf8_lossy(&output.stderr), "NumThreads: 64,1,1");
    assert!(output.stdout.is_empty());
    assert_has(&folder.ok("opt blur.ll -S"), "define void @main()");
}

#[test]
fn passes_are_timed() {
    let table = Folder::new().messages("blur.ll -Fo a --time-passes", 0);
    assert_has(&table, "%  read\n");
    assert!(table.ends_with("100.0%  total\n"), "{table}");
}

/// The manual's table of flags is the help text's, row for row.
#[test]
fn the_manual_lists_every_flag() {
    const START: &str = "| Flag | Support | Meaning |\n| --- | --- | --- |\n";
    let help = Folder::new().ok("--help");
    let mut table = String::from(START);
    let sections =
        [("Flags", "yes"), ("Accepted without effect", "no effect"), ("Refused", "refused")];
    for (heading, support) in sections {
        let section = help.split_once(&format!("\n{heading}:\n")).unwrap().1;
        for line in section.lines().take_while(|line| !line.is_empty()) {
            let (flag, meaning) = line.trim().split_once("  ").unwrap();
            table += &format!("| `{flag}` | {support} | {} |\n", meaning.trim());
        }
    }
    let path = repository("docs/command-line.md");
    let manual = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (before, rest) = manual.split_once(START).unwrap();
    let after: String = rest.split_inclusive('\n').skip_while(|row| row.starts_with('|')).collect();
    let current = format!("{before}{table}{after}");
    if std::env::var_os("DXILC_BLESS").is_some() {
        fs::write(path, current).unwrap();
    } else {
        assert!(manual == current, "the table of flags is stale; run again with DXILC_BLESS=1");
    }
}

#[test]
#[ignore = "needs bash, zsh and fish"]
fn shells_complete_commands_and_flags() {
    let folder = Folder::new();
    let bash =
        "complete_words() { COMP_WORDS=(dxilc \"$@\") COMP_CWORD=$#; _dxilc; echo $COMPREPLY; }
        complete_words bat; complete_words a -Qstrip_ref; complete_words opt -pas";
    let zsh = "compadd() { print -l -- ${(M)flags:#$PREFIX*} }
        words=(dxilc a) PREFIX=-Qstrip_refl _dxilc | head -n 1; words=(dxilc opt) PREFIX=-pas _dxilc";
    let fish = "complete -C 'dxilc bat'; complete -C 'dxilc opt -pas'";
    for (shell, before, script, expected) in [
        ("bash", "", bash, "batch\n-Qstrip_reflect\n-passes\n"),
        ("zsh", "compdef() {}", zsh, "-Qstrip_reflect\n-passes\n"),
        ("fish", "", fish, "batch\n-passes\n"),
    ] {
        let completions = folder.ok(&format!("completions {shell}"));
        folder.write("script", format!("{before}\n{completions}\n{script}\n"));
        let output = run(&mut folder.program(shell, "script"), 0);
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{shell}");
    }
}

#[test]
#[cfg(feature = "naga")]
fn spirv_that_makes_naga_panic_is_refused() {
    let instructions: [&[u32]; 8] = [
        &[0x0723_0203, 0x0001_0000, 0, 9, 0],
        &[2 << 16 | 19, 2],             // OpTypeVoid
        &[3 << 16 | 33, 3, 2],          // OpTypeFunction
        &[3 << 16 | 22, 5, 32],         // OpTypeFloat
        &[5 << 16 | 54, 2, 1, 0, 3],    // OpFunction
        &[2 << 16 | 248, 4],            // OpLabel
        &[5 << 16 | 245, 5, 6, 7, 8],   // OpPhi, of ids that nothing defines
        &[1 << 16 | 253, 1 << 16 | 56], // OpReturn, OpFunctionEnd
    ];
    let folder = Folder::new();
    folder.write(
        "phi.spv",
        instructions.concat().iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>(),
    );
    let messages = folder.messages("phi.spv -Fo out.dxil", 1);
    assert!(messages.starts_with("phi.spv: error: naga gave up on this module"), "{messages}");
    assert_eq!(messages.lines().count(), 1);
}
