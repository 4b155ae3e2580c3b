//! LLVM's formats: text and bitcode of LLVM 21 to 23 and of DXIL's LLVM 3.7, read into
//! [`dxilc_ir`], and text and LLVM 3.7 bitcode written from it.

mod bitcode;
mod bitstream;
mod budget;
mod debug;
mod dwarf;
mod keywords;
mod print;
mod schema;
mod text;
mod typing;
mod uniquing;

use dxilc_ir::{Context, DebugKind, Limits, Md, Module, Origin, Result};

pub use bitcode::write_bitcode;
pub use debug::{DebugInfo, add_line_info, strip_debug_info};
pub use print::{metadata_text, print, print_commented, type_name};

/// What [`read`] accepts, and what it keeps beyond what compiling needs.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    pub limits: Limits,
    /// Keeps all debug info. Without this, only what names source positions is kept.
    pub debug_info: bool,
    /// Keeps the names of values and blocks, and the attributes of every call.
    pub verbatim: bool,
}

impl ReadOptions {
    /// Keeps all that the IR can hold, for printing a module or writing it back.
    pub fn everything() -> Self {
        Self { debug_info: true, verbatim: true, ..Self::default() }
    }

    /// A trace tells instructions apart by their locations, so with debug info each gets its own.
    fn own_location(&self, cx: &mut Context, location: Md) -> Md {
        let is_location = cx
            .debug_node(location)
            .is_some_and(|it| it.kind == DebugKind::Location && !it.distinct);
        if self.debug_info && is_location { cx.metadata.duplicate(location) } else { location }
    }

    fn keeps(&self, kind: DebugKind) -> bool {
        use DebugKind::{File, LexicalBlock, LexicalBlockFile, Location, Subprogram};
        self.debug_info
            || matches!(kind, Location | Subprogram | LexicalBlock | LexicalBlockFile | File)
    }
}

/// Reads a module from text or bitcode. It may be unsound until [`dxilc_ir::verify`] passes it.
pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Module> {
    Limits::check(bytes.len(), options.limits.input_bytes, "input_bytes", Origin::default())?;
    let mut module = if bytes.starts_with(&bitstream::MAGIC) {
        bitcode::read(bytes, options)
    } else {
        text::read(bytes, options)
    }?;
    join_named_metadata(&mut module);
    Ok(module)
}

/// In LLVM, each definition of a name adds to those before it.
fn join_named_metadata(module: &mut Module) {
    let mut joined = indexmap::IndexMap::<_, Vec<_>, rustc_hash::FxBuildHasher>::default();
    for (name, operands) in module.cx.metadata.named.drain(..) {
        joined.entry(name).or_default().extend(operands);
    }
    module.cx.metadata.named.extend(joined);
}
