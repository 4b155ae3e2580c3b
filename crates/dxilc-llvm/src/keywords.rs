//! LLVM's keywords for attributes, linkages and flags, with their numbers in bitcode.

use dxilc_ir::{InstFlags, Linkage};

/// The triple of every DXIL module.
pub(crate) const DXIL_TRIPLE: &str = "dxil-ms-dx";

macro_rules! attributes {
    ($($code:literal $name:literal)*) => {
        /// The bitcode number of a built-in attribute.
        pub(crate) fn attribute_code(name: &str) -> Option<u64> {
            match name {
                $($name => Some($code),)*
                _ => None,
            }
        }

        /// The built-in attribute with this bitcode number.
        pub(crate) fn attribute_name(code: u64) -> Option<&'static str> {
            match code {
                $($code => Some($name),)*
                _ => None,
            }
        }
    };
}

attributes! {
    1 "align" 2 "alwaysinline" 3 "byval" 4 "inlinehint" 5 "inreg" 6 "minsize" 7 "naked" 8 "nest"
    9 "noalias" 10 "nobuiltin" 11 "nocapture" 12 "noduplicate" 13 "noimplicitfloat" 14 "noinline"
    15 "nonlazybind" 16 "noredzone" 17 "noreturn" 18 "nounwind" 19 "optsize" 20 "readnone"
    21 "readonly" 22 "returned" 23 "returns_twice" 24 "signext" 25 "alignstack" 26 "ssp"
    27 "sspreq" 28 "sspstrong" 29 "sret" 30 "sanitize_address" 31 "sanitize_thread"
    32 "sanitize_memory" 33 "uwtable" 34 "zeroext" 35 "builtin" 36 "cold" 37 "optnone"
    38 "inalloca" 39 "nonnull" 40 "jumptable" 41 "dereferenceable" 42 "dereferenceable_or_null"
    43 "convergent" 44 "safestack" 45 "argmemonly" 46 "swiftself" 47 "swifterror" 48 "norecurse"
    49 "inaccessiblememonly" 50 "inaccessiblemem_or_argmemonly" 51 "allocsize" 52 "writeonly"
    53 "speculatable" 54 "strictfp" 55 "sanitize_hwaddress" 56 "nocf_check" 57 "optforfuzzing"
    58 "shadowcallstack" 59 "speculative_load_hardening" 60 "immarg" 61 "willreturn" 62 "nofree"
    63 "nosync" 64 "sanitize_memtag" 65 "preallocated" 66 "nomerge" 67 "null_pointer_is_valid"
    68 "noundef" 69 "byref" 70 "mustprogress" 71 "nocallback" 72 "hot" 73 "noprofile"
    74 "vscale_range" 75 "swiftasync" 76 "nosanitize_coverage" 77 "elementtype"
    78 "disable_sanitizer_instrumentation" 79 "nosanitize_bounds" 80 "allocalign" 81 "allocptr"
    82 "allockind" 83 "presplitcoroutine" 84 "fn_ret_thunk_extern" 85 "skipprofile" 86 "memory"
    87 "nofpclass" 88 "optdebug" 89 "writable" 90 "coro_only_destroy_when_complete"
    91 "dead_on_unwind" 92 "range" 93 "sanitize_numerical_stability" 94 "initializes"
    95 "hybrid_patchable" 96 "sanitize_realtime" 97 "sanitize_realtime_blocking"
    98 "coro_elide_safe" 99 "noext" 100 "nodivergencesource" 101 "sanitize_type" 102 "captures"
    103 "dead_on_return" 104 "sanitize_alloc_token" 105 "nocreateundeforpoison"
    106 "denormal_fpenv"
}

/// LLVM 3.7 knows the attributes up to `argmemonly`.
pub(crate) const LAST_DXIL_ATTRIBUTE: u64 = 45;

/// Each linkage with its keyword and its bitcode number.
pub(crate) const LINKAGES: [(Linkage, &str, u64); 11] = [
    (Linkage::External, "external", 0),
    (Linkage::Private, "private", 9),
    (Linkage::Internal, "internal", 3),
    (Linkage::AvailableExternally, "available_externally", 12),
    (Linkage::LinkOnce, "linkonce", 18),
    (Linkage::LinkOnceOdr, "linkonce_odr", 19),
    (Linkage::Weak, "weak", 16),
    (Linkage::WeakOdr, "weak_odr", 17),
    (Linkage::Common, "common", 8),
    (Linkage::Appending, "appending", 2),
    (Linkage::ExternWeak, "extern_weak", 7),
];

/// The flags that follow an opcode, in the order that LLVM prints them.
pub(crate) const FLAGS: [(InstFlags, &str); 13] = [
    (InstFlags::FAST, "fast"),
    (InstFlags::REASSOC, "reassoc"),
    (InstFlags::NO_NANS, "nnan"),
    (InstFlags::NO_INFS, "ninf"),
    (InstFlags::NO_SIGNED_ZEROS, "nsz"),
    (InstFlags::ALLOW_RECIPROCAL, "arcp"),
    (InstFlags::CONTRACT, "contract"),
    (InstFlags::APPROX_FUNC, "afn"),
    (InstFlags::NO_UNSIGNED_WRAP, "nuw"),
    (InstFlags::NO_SIGNED_WRAP, "nsw"),
    (InstFlags::EXACT, "exact"),
    (InstFlags::INBOUNDS, "inbounds"),
    (InstFlags::VOLATILE, "volatile"),
];

/// Whether a byte may stand in a keyword or in a name without quotes.
#[inline(always)]
pub(crate) fn is_name_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] =
        byte_set(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789$._-");
    TABLE[usize::from(byte)]
}

/// A table that is true for these bytes.
pub(crate) const fn byte_set(mut members: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    while let [member, rest @ ..] = members {
        (table[*member as usize], members) = (true, rest);
    }
    table
}
