//! Long differential runs, and the tools to look into their failures.

#![allow(clippy::print_stdout, clippy::print_stderr)]

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;

use dxilc_spec::ResourceClass;
use dxilc_testing::differential::{Failure, Reference, check, check_wgsl};
use dxilc_testing::export::conformance_case;
use dxilc_testing::generate::{Choices, generate, generate_wgsl};
use dxilc_testing::reduce::reduce;
use dxilc_testing::targets;

const USAGE: &str = "\
usage: differential seeds FIRST COUNT [DIR]   check generated shaders; reduce failures into DIR
       differential export FIRST COUNT DIR    write them as a conformance suite
       differential show SEED                 print one
       differential wgsl FIRST COUNT          check generated WGSL, up to the first failure
       differential check FILE...             check shaders
       differential run FILE                  print the words that a shader leaves in its UAVs
       differential reduce FILE               print a smaller shader that fails in the same way
       differential replay TARGET DIR FILE... run a fuzz target; write what it signs into DIR";

/// Failures of one kind that are reduced and listed.
const EXAMPLES: usize = 3;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match command(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn command(arguments: &[&str]) -> Result {
    let range = |first: &str, count: &str| -> Result<Range<u64>> {
        Ok(first.parse()?..first.parse::<u64>()? + count.parse::<u64>()?)
    };
    match *arguments {
        ["seeds", first, count] => check_seeds(range(first, count)?, None)?,
        ["seeds", first, count, folder] => {
            check_seeds(range(first, count)?, Some(Path::new(folder)))?
        }
        ["export", first, count, folder] => export(range(first, count)?, Path::new(folder))?,
        ["wgsl", first, count] => {
            for seed in range(first, count)? {
                let source = generate_wgsl(Choices::from_seed(seed));
                check_wgsl(&source)
                    .map_err(|failure| format!("{source}\n// seed {seed}: {failure}"))?;
            }
        }
        ["replay", target, folder, ref files @ ..] => replay(target, Path::new(folder), files)?,
        ["show", seed] => print!("{}", shader(seed.parse()?)),
        ["check", ref files @ ..] => {
            let failures = files.iter().filter_map(|file| {
                let failure = check_file(file).err()?;
                Some(format!("{file}: {failure}"))
            });
            let report = failures.collect::<Vec<_>>().join("\n");
            return if report.is_empty() { Ok(()) } else { Err(report.into()) };
        }
        ["run", file] => {
            let buffers = Reference::new(&fs::read(file)?)?.outcome.buffers;
            for (register, buffer) in
                buffers.iter().filter(|(it, _)| it.class == ResourceClass::Uav)
            {
                let words: String = buffer.words().map(|word| format!(" {word:#x}")).collect();
                println!("{register}:{words}");
            }
        }
        ["reduce", file] => {
            let source = fs::read_to_string(file)?;
            let failure = check(source.as_bytes()).err().ok_or("the shader does not fail")?;
            print!("{}", reduced(&source, &failure));
        }
        _ => return Err(USAGE.into()),
    }
    Ok(())
}

fn shader(seed: u64) -> String {
    generate(Choices::from_seed(seed))
}

fn check_file(file: &str) -> Result {
    if file.ends_with(".wgsl") {
        return Ok(check_wgsl(&fs::read_to_string(file)?).map_err(|it| it.to_string())?);
    }
    check(&fs::read(file)?)?;
    Ok(())
}

/// Writes what a fuzz target signs into `folder`, and prints why it refuses the rest.
fn replay(target: &str, folder: &Path, files: &[&str]) -> Result {
    let run = targets::by_name(target).ok_or("no fuzz target has that name")?;
    fs::create_dir_all(folder)?;
    for file in files {
        let name = Path::new(file).file_name().unwrap_or_default().display();
        let bytes = fs::read(file)?;
        match std::panic::catch_unwind(|| run(&bytes)) {
            Ok(Ok(container)) => fs::write(folder.join(format!("{name}.dxil")), container)?,
            Ok(Err(refusal)) => println!("{file}: {refusal}"),
            Err(_) => println!("{file}: PANIC"),
        }
    }
    Ok(())
}

fn reduced(source: &str, failure: &Failure) -> String {
    let failure_of = |text: &str| check(text.as_bytes()).err();
    let report_panics = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let small =
        reduce(source, |text| failure_of(text).is_some_and(|it| it.kind() == failure.kind()));
    std::panic::set_hook(report_panics);
    format!(
        "; {}\n{small}",
        failure_of(&small).as_ref().unwrap_or(failure).to_string().replace('\n', "\n; ")
    )
}

fn check_seeds(seeds: Range<u64>, folder: Option<&Path>) -> Result {
    let mut kinds: BTreeMap<String, usize> = BTreeMap::new();
    for seed in seeds.clone() {
        let source = shader(seed);
        let Err(failure) = check(source.as_bytes()) else { continue };
        let count = kinds.entry(failure.kind()).or_default();
        *count += 1;
        if *count > EXAMPLES {
            continue;
        }
        println!("seed {seed}: {failure}");
        if let Some(folder) = folder {
            fs::create_dir_all(folder)?;
            fs::write(folder.join(format!("{seed}.ll")), reduced(&source, &failure))?;
        }
    }
    kinds.iter().for_each(|(kind, count)| println!("{count:6} {kind}"));
    let (failed, all) = (kinds.values().sum::<usize>(), seeds.count());
    if failed > 0 {
        return Err(format!("{failed} of {all} shaders fail").into());
    }
    println!("all {all} shaders agree");
    Ok(())
}

/// A shader that meets special floats is validated, but not run.
fn export(seeds: Range<u64>, folder: &Path) -> Result {
    fs::create_dir_all(folder)?;
    let mut executable = String::new();
    for seed in seeds {
        let (source, name) = (shader(seed), format!("{seed}.test"));
        let reference = Reference::new(source.as_bytes())?;
        fs::write(folder.join(&name), conformance_case(&source, &reference))?;
        if !reference.outcome.met_special_floats {
            executable += &format!("{name}\n");
        }
    }
    Ok(fs::write(folder.join("executable.txt"), executable)?)
}
