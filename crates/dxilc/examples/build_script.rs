//! A `build.rs` that compiles each shader in `shaders/`, with dxilc in `[build-dependencies]`.
//!
//! The crate then has `include_bytes!(concat!(env!("OUT_DIR"), "/blur.dxil"))`.

#![allow(clippy::print_stdout)] // That is how a build script talks to Cargo.

use std::path::PathBuf;
use std::{env, fs};

use dxilc::{Compiler, Language, Source};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=shaders");
    let output = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let compiler = Compiler::default();
    for entry in fs::read_dir("shaders")? {
        let entry = entry?;
        let name = entry.path().display().to_string();
        if Language::of_file(&name).is_none() {
            continue;
        }
        match compiler.compile(Source::new(&name, &fs::read(entry.path())?)) {
            Ok(shader) => {
                fs::write(output.join(entry.file_name()).with_extension("dxil"), shader.container)?;
            }
            Err(error) => {
                error.to_string().lines().for_each(|line| println!("cargo::error={line}"))
            }
        }
    }
    Ok(())
}
