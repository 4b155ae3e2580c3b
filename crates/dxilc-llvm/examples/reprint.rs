//! Reads and verifies a module, and prints it as text: `reprint INPUT [BITCODE_OUTPUT]`.

use std::io::Write;

use dxilc_llvm::{ReadOptions, print, read, write_bitcode};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut paths = std::env::args_os().skip(1);
    let input = paths.next().ok_or("usage: reprint INPUT [BITCODE_OUTPUT]")?;
    let options = ReadOptions::everything();
    let module = read(&std::fs::read(input)?, &options)?;
    dxilc_ir::verify(&module, &options.limits)?;
    if let Some(output) = paths.next() {
        std::fs::write(output, write_bitcode(&module)?)?;
    }
    Ok(std::io::stdout().write_all(print(&module).as_bytes())?)
}
