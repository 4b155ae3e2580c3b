//! Modules as bitcode: the numbers of blocks and records, a reader and a writer.

mod read;
mod write;

use dxilc_ir::{BinaryOp, InstFlags};

pub(crate) use read::read;
pub use write::write_bitcode;

macro_rules! codes {
    ($($group:ident { $($name:ident $code:literal)* })*) => {
        $(mod $group {
            $(pub(super) const $name: u32 = $code;)*
        })*
    };
}

codes! {
    block {
        INFO 0 MODULE 8 ATTRIBUTE_LISTS 9 ATTRIBUTE_GROUPS 10 CONSTANTS 11 FUNCTION 12 NAMES 14
        METADATA 15 ATTACHMENTS 16 TYPES 17 USE_LISTS 18 BUNDLE_TAGS 21 METADATA_KINDS 22
        STRINGS 23
    }
    module_record {
        VERSION 1 TRIPLE 2 DATA_LAYOUT 3 ASSEMBLY 4 VARIABLE 7 FUNCTION 8 OLD_ALIAS 9 ALIAS 14
        SOURCE_FILENAME 16 INDIRECT_FUNCTION 18
    }
    attribute_record { LIST 2 GROUP 3 }
    name_record { VALUE 1 BLOCK 2 }
    type_record {
        COUNT 1 VOID 2 FLOAT 3 DOUBLE 4 LABEL 5 OPAQUE 6 INTEGER 7 POINTER 8 HALF 10 ARRAY 11
        VECTOR 12 METADATA 16 TUPLE 18 NAME 19 STRUCT 20 FUNCTION 21 TOKEN 22 OPAQUE_POINTER 25
        TARGET 26 BYTE 27
    }
    constant_record {
        SET_TYPE 1 NULL 2 UNDEF 3 INTEGER 4 WIDE_INTEGER 5 FLOAT 6 AGGREGATE 7 STRING 8 C_STRING 9
        BINARY 10 CAST 11 OLD_GEP 12 OLD_INBOUNDS_GEP 20 DATA 22 POISON 26 GEP 32 BYTE 35
        WIDE_BYTE 36
    }
    metadata_record {
        STRING 1 VALUE 2 NODE 3 NAME 4 DISTINCT_NODE 5 KIND 6 NAMED_NODE 10 ATTACHMENT 11
        STRINGS 35 GLOBAL_ATTACHMENT 36 INDEX_OFFSET 38 INDEX 39
    }
    code {
        BLOCK_COUNT 1 BINARY 2 CAST 3 EXTRACT_ELEMENT 6 INSERT_ELEMENT 7 SHUFFLE 8 RETURN 10
        BRANCH 11 SWITCH 12 UNREACHABLE 15 PHI 16 ALLOCA 19 LOAD 20 EXTRACT_VALUE 26
        INSERT_VALUE 27 COMPARE 28 SELECT 29 SAME_LOCATION 33 CALL 34 LOCATION 35 FENCE 36
        OLD_ATOMIC_RMW 38 ATOMIC_LOAD 41 GEP 43 STORE 44 ATOMIC_STORE 45 CMP_XCHG 46 BUNDLE 55
        UNARY 56 FREEZE 58 ATOMIC_RMW 59 DEBUG_VALUE 61 DEBUG_DECLARE 62
        SIMPLE_DEBUG_VALUE 64 DEBUG_DECLARE_VALUE 66
    }
}

/// How a value in an attribute group starts.
mod attribute_form {
    pub(super) const FLAG: u64 = 0;
    pub(super) const INT: u64 = 1;
    pub(super) const KEY: u64 = 3;
    pub(super) const KEY_AND_VALUE: u64 = 4;
    pub(super) const NO_TYPE: u64 = 5;
    pub(super) const TYPE: u64 = 6;
    pub(super) const RANGE: u64 = 7;
    pub(super) const RANGES: u64 = 8;
}

/// What an attribute group has in place of a parameter's number when it describes the function.
const FUNCTION_TARGET: u64 = u32::MAX as u64;
const FIRST_INT_PREDICATE: u64 = 32;
const CALL_IS_TAIL: u64 = 1;
const CALL_HAS_TYPE: u64 = 1 << 15;
const CALL_HAS_FLAGS: u64 = 1 << 17;
const ALLOCA_HAS_TYPE: u64 = 1 << 6;
const VARIABLE_HAS_TYPE: u64 = 2;

/// By number: the operation on integers, and that on floats.
const BINARY_OPS: [(BinaryOp, Option<BinaryOp>); 13] = {
    use BinaryOp::*;
    [
        (Add, Some(FAdd)),
        (Sub, Some(FSub)),
        (Mul, Some(FMul)),
        (UDiv, None),
        (SDiv, Some(FDiv)),
        (URem, None),
        (SRem, Some(FRem)),
        (Shl, None),
        (LShr, None),
        (AShr, None),
        (And, None),
        (Or, None),
        (Xor, None),
    ]
};

/// The flags that each bit stands for on a float operation. LLVM 3.7 has the first five.
const FLOAT_FLAGS: &[InstFlags] = &[
    InstFlags::FAST,
    InstFlags::NO_NANS,
    InstFlags::NO_INFS,
    InstFlags::NO_SIGNED_ZEROS,
    InstFlags::ALLOW_RECIPROCAL,
    InstFlags::CONTRACT,
    InstFlags::APPROX_FUNC,
    InstFlags::REASSOC,
];

/// The flags that each bit stands for on this operation.
fn flags_of(op: BinaryOp) -> &'static [InstFlags] {
    use BinaryOp::*;
    match op {
        Add | Sub | Mul | Shl => &[InstFlags::NO_UNSIGNED_WRAP, InstFlags::NO_SIGNED_WRAP],
        UDiv | SDiv | LShr | AShr => &[InstFlags::EXACT],
        FAdd | FSub | FMul | FDiv | FRem => FLOAT_FLAGS,
        URem | SRem | And | Or | Xor => &[],
    }
}
