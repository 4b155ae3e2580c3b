//! dxilc as a C library. `include/dxilc.h` is generated from this crate.

#![allow(unsafe_code)]

mod result;

use std::ffi::{CStr, c_char, c_void};
use std::panic::{UnwindSafe, catch_unwind};

use dxilc::flags::UsageError;
use dxilc::{Compiler, Options, Source};

pub use result::{DxilcResult, DxilcStatus, dxilc_free};
use result::{Failure, Product};

/// Compiles `size` bytes at `source`. The output is the container.
///
/// `name` is the source's name in messages. If it ends in `.wgsl` or `.spv`, that is the language;
/// otherwise it is LLVM text or bitcode. `flags` are dxc's, one word each, such as `"-T"`,
/// `"cs_6_0"`, `"-Od"`. No file is read or written: `-Fd` only asks for a PDB, and names it.
///
/// # Safety
/// `name` and each of the `flag_count` flags must be strings, and `source` must hold `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxilc_compile(
    name: *const c_char,
    source: *const c_void,
    size: usize,
    flags: *const *const c_char,
    flag_count: usize,
) -> *mut DxilcResult {
    guarded(|| {
        // SAFETY: the caller vouches for each pointer.
        let (source, flags) = unsafe {
            let flags = slice(flags, flag_count)?.iter().map(|&flag| string(flag));
            (input(name, source, size)?, flags.collect::<Result<Vec<_>, _>>()?)
        };
        let shader = Compiler::new(Options::from_flags(flags)?).compile(source)?;
        Ok(Product { output: shader.container, pdb: shader.pdb })
    })
}

/// Prints a container as DXC does. The output is the text.
///
/// # Safety
/// `name` must be a string, and `container` must hold `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxilc_disassemble(
    name: *const c_char,
    container: *const c_void,
    size: usize,
) -> *mut DxilcResult {
    guarded(|| {
        // SAFETY: the caller vouches for each pointer.
        let container = unsafe { input(name, container, size) }?;
        Ok(Compiler::default().disassemble(container)?.into())
    })
}

/// Describes a container: its stage, bindings, layouts and signatures. The output is JSON.
///
/// # Safety
/// `name` must be a string, and `container` must hold `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxilc_inspect(
    name: *const c_char,
    container: *const c_void,
    size: usize,
) -> *mut DxilcResult {
    guarded(|| {
        // SAFETY: the caller vouches for each pointer.
        let container = unsafe { input(name, container, size) }?;
        Ok(Compiler::default().inspect(container)?.to_json().into())
    })
}

/// Checks a container against Microsoft's rules. The output is the container, signed anew.
///
/// # Safety
/// `name` must be a string, and `container` must hold `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxilc_validate_and_sign(
    name: *const c_char,
    container: *const c_void,
    size: usize,
) -> *mut DxilcResult {
    guarded(|| {
        // SAFETY: the caller vouches for each pointer.
        let container = unsafe { input(name, container, size) }?;
        Ok(Product { output: Compiler::default().sign(container)?, pdb: None })
    })
}

/// The library's version, such as `"0.1.0"`.
#[unsafe(no_mangle)]
pub extern "C" fn dxilc_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Does a call's work, and keeps any panic on this side of the boundary.
fn guarded(work: impl FnOnce() -> Result<Product, Failure> + UnwindSafe) -> *mut DxilcResult {
    result::hand_over(catch_unwind(work).unwrap_or(Err(Failure::Panic)))
}

/// # Safety
/// As for [`string`] and [`slice`].
unsafe fn input<'a>(
    name: *const c_char,
    bytes: *const c_void,
    size: usize,
) -> Result<Source<'a>, UsageError> {
    // SAFETY: passed on to the caller.
    unsafe { Ok(Source::new(string(name)?, slice(bytes.cast::<u8>(), size)?)) }
}

/// # Safety
/// `start` is null, or points to `length` items that outlive `'a`.
unsafe fn slice<'a, T>(start: *const T, length: usize) -> Result<&'a [T], UsageError> {
    match (start.is_null(), length) {
        (_, 0) => Ok(&[]),
        (true, _) => Err(UsageError("a pointer is null, but its size is not zero".into())),
        // SAFETY: passed on to the caller.
        _ => Ok(unsafe { std::slice::from_raw_parts(start, length) }),
    }
}

/// # Safety
/// `start` is null, or points to a terminated string that outlives `'a`.
unsafe fn string<'a>(start: *const c_char) -> Result<&'a str, UsageError> {
    if start.is_null() {
        return Err(UsageError("a string is null".into()));
    }
    // SAFETY: passed on to the caller.
    let text = unsafe { CStr::from_ptr(start) };
    text.to_str().map_err(|_| UsageError(format!("{text:?} is not UTF-8")))
}
