//! Tests through the crate's public interface.
//!
//! Each `NAME-VERSION.bc` among the fixtures is `NAME.ll` as that version of clang writes it, given
//! `-cc1 -triple TRIPLE -x ir -emit-llvm-bc -disable-llvm-passes`.

mod damage;
mod debug_info;
mod refusals;
mod round_trips;
mod spellings;

use dxilc_ir::{Module, Result};
use dxilc_llvm::{ReadOptions, print};

const MODERN: &str = include_str!("fixtures/modern.ll");
const DEBUG: &str = include_str!("fixtures/debug.ll");
const DXIL: &str = include_str!("fixtures/dxil.ll");
const MODERN_BITCODE: [&[u8]; 2] =
    [include_bytes!("fixtures/modern-21.bc"), include_bytes!("fixtures/modern-23.bc")];
const DEBUG_BITCODE: [&[u8]; 2] =
    [include_bytes!("fixtures/debug-21.bc"), include_bytes!("fixtures/debug-23.bc")];

fn read(input: impl AsRef<[u8]>) -> Result<Module> {
    let options = ReadOptions::everything();
    let module = dxilc_llvm::read(input.as_ref(), &options)?;
    dxilc_ir::verify(&module, &options.limits).map(|()| module)
}

#[track_caller]
fn reprint(input: impl AsRef<[u8]>) -> String {
    print(&read(input).unwrap())
}
