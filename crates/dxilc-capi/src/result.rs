//! What a call returns, and who owns its memory.

use std::ffi::c_char;

use dxilc::Diagnostic;
use dxilc::flags::UsageError;

/// How a call ended.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum DxilcStatus {
    Ok = 0,
    /// The input was refused.
    Refused = 1,
    /// A flag or an argument is wrong.
    Usage = 2,
    /// dxilc itself failed. It can still be used.
    Internal = 3,
}

/// What a call returns; never null. It and all it points to last until `dxilc_free`.
#[repr(C)]
pub struct DxilcResult {
    pub status: DxilcStatus,
    /// What the call made, followed by a zero byte that `output_size` does not count.
    pub output: *const u8,
    pub output_size: usize,
    /// The PDB, if `-Fd` asked for one and the input has debug information; otherwise null.
    pub pdb: *const u8,
    pub pdb_size: usize,
    /// Every message, ready to print; empty on success.
    pub message: *const c_char,
    /// The file that the first message is about; empty if there is none.
    pub file: *const c_char,
    /// The place in that file, counted from 1; both are 0 if there is none.
    pub line: usize,
    pub column: usize,
}

#[derive(Default)]
pub(crate) struct Product {
    pub(crate) output: Vec<u8>,
    pub(crate) pdb: Option<Vec<u8>>,
}

impl From<String> for Product {
    fn from(text: String) -> Self {
        Self { output: text.into(), pdb: None }
    }
}

pub(crate) enum Failure {
    Refused(Vec<Diagnostic>),
    Usage(UsageError),
    Panic,
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Refused(vec![diagnostic])
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self::Refused(diagnostics)
    }
}

impl From<UsageError> for Failure {
    fn from(error: UsageError) -> Self {
        Self::Usage(error)
    }
}

/// A result together with what it points to. The result comes first, so they share an address.
#[repr(C)]
struct Owner {
    result: DxilcResult,
    buffers: [Vec<u8>; 4],
}

pub(crate) fn hand_over(outcome: Result<Product, Failure>) -> *mut DxilcResult {
    let (status, message, diagnostic) = match &outcome {
        Ok(_) => (DxilcStatus::Ok, String::new(), None),
        Err(Failure::Refused(why)) => {
            let messages: Vec<_> = why.iter().map(Diagnostic::to_string).collect();
            (DxilcStatus::Refused, messages.join("\n"), why.first())
        }
        Err(Failure::Usage(why)) => (DxilcStatus::Usage, format!("error: {why}"), None),
        Err(Failure::Panic) => (DxilcStatus::Internal, "error: dxilc panicked".into(), None),
    };
    let position = diagnostic.and_then(|diagnostic| diagnostic.position);
    let file = diagnostic.map(|diagnostic| diagnostic.file.clone()).unwrap_or_default();
    let Product { output, pdb } = outcome.unwrap_or_default();
    let mut buffers = [output, pdb.unwrap_or_default(), message.into(), file.into()];
    let [output_size, pdb_size, ..] = buffers.each_ref().map(Vec::len);
    buffers.iter_mut().for_each(|buffer| buffer.push(0));
    let [output, pdb, message, file] = buffers.each_ref().map(|buffer| buffer.as_ptr());
    let result = DxilcResult {
        status,
        output,
        output_size,
        pdb: if pdb_size == 0 { std::ptr::null() } else { pdb },
        pdb_size,
        message: message.cast(),
        file: file.cast(),
        line: position.map_or(0, |position| position.line),
        column: position.map_or(0, |position| position.column),
    };
    Box::into_raw(Box::new(Owner { result, buffers })).cast()
}

/// Frees a result. Null is allowed.
///
/// # Safety
/// `result` must come from this library, and must not be used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxilc_free(result: *mut DxilcResult) {
    if !result.is_null() {
        // SAFETY: every result is the start of a boxed `Owner`.
        drop(unsafe { Box::from_raw(result.cast::<Owner>()) });
    }
}
