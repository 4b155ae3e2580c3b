//! Hand-written shaders with their values.

use std::fs;
use std::path::{Path, PathBuf};

use dxilc::Options;
use dxilc_testing::differential::Reference;

const THREADS: usize = 8;

pub(crate) fn with_prelude(case: &str) -> String {
    format!("{}\n{case}", include_str!("../prelude.ll"))
}

pub(crate) fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder));
    let files: Vec<_> = entries.unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    files
}

fn word(text: &str) -> u32 {
    match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).unwrap(),
        None => text.parse::<i32>().unwrap() as u32,
    }
}

#[test]
fn the_interpreter_gives_the_written_values() {
    for path in files_in("cases") {
        let case = fs::read_to_string(&path).unwrap();
        let reference = Reference::new(with_prelude(&case).as_bytes()).unwrap();
        let words: Vec<u32> = reference.outcome.buffers.values().next().unwrap().words().collect();
        let expectations = case.lines().filter_map(|line| line.split_once("; = "));
        for ((call, values), found) in expectations.zip(words.chunks(THREADS)) {
            let expected: Vec<u32> = values.split(' ').map(word).cycle().take(THREADS).collect();
            assert_eq!(found, expected, "{}: {call}", path.display());
        }
    }
}

#[test]
fn compiled_cases_give_the_same_values() {
    for path in files_in("cases") {
        let source = with_prelude(&fs::read_to_string(&path).unwrap());
        let reference = Reference::new(source.as_bytes()).unwrap();
        for (profile, optimize) in [("cs_6_0", true), ("cs_6_0", false), ("cs_6_6", true)] {
            let options = Options { profile: profile.parse().ok(), optimize, ..Options::default() };
            let verdict = reference.check(source.as_bytes(), options);
            assert_eq!(
                verdict.err(),
                None,
                "{} as {profile}, optimized: {optimize}",
                path.display()
            );
        }
    }
}
