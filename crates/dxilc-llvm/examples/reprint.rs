//! Reads and verifies a module, and prints it as text: `reprint INPUT`.

use std::io::Write;

use dxilc_llvm::{ReadOptions, print, read};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: reprint INPUT")?;
    let options = ReadOptions::everything();
    let module = read(&std::fs::read(path)?, &options)?;
    dxilc_ir::verify(&module, &options.limits)?;
    Ok(std::io::stdout().write_all(print(&module).as_bytes())?)
}
