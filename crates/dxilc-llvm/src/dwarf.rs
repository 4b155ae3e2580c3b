//! The names that LLVM's text gives to numbers in debug info.

use dxilc_ir::{DebugKey, DebugKind};

/// Named numbers that share a prefix.
pub(crate) struct Names {
    pub(crate) prefix: &'static str,
    pub(crate) names: &'static [(&'static str, u64)],
}

macro_rules! names {
    ($table:ident $prefix:literal: $($name:ident $value:expr),* $(,)?) => {
        pub(crate) const $table: Names =
            Names { prefix: $prefix, names: &[$((stringify!($name), $value),)*] };
    };
}

names! { TAGS "DW_TAG_":
    member 0x0d, typedef 0x16, structure_type 0x13, class_type 0x02, array_type 0x01,
    const_type 0x26, reference_type 0x10, pointer_type 0x0f, restrict_type 0x37,
    enumeration_type 0x04, imported_declaration 0x08, subroutine_type 0x15, union_type 0x17,
    inheritance 0x1c, ptr_to_member_type 0x1f, base_type 0x24, friend 0x2a,
    template_type_parameter 0x2f, template_value_parameter 0x30, variable 0x34, volatile_type 0x35,
    imported_module 0x3a, unspecified_type 0x3b, rvalue_reference_type 0x42, template_alias 0x43,
    atomic_type 0x47, auto_variable 0x100, arg_variable 0x101, GNU_template_template_param 0x4106,
    GNU_template_parameter_pack 0x4107,
}

names! { ENCODINGS "DW_ATE_":
    address 1, boolean 2, complex_float 3, float 4, signed 5, signed_char 6, unsigned 7,
    unsigned_char 8, UTF 16,
}

names! { LANGUAGES "DW_LANG_":
    C89 1, C 2, C_plus_plus 4, C99 0x0c, C_plus_plus_03 0x19, C_plus_plus_11 0x1a, Rust 0x1c,
    C11 0x1d, C_plus_plus_14 0x21, HLSL 0x36,
}

names! { OPERATIONS "DW_OP_":
    deref 0x06, constu 0x10, consts 0x11, dup 0x12, swap 0x16, xderef 0x18, and 0x1a, div 0x1b,
    minus 0x1c, mod 0x1d, mul 0x1e, not 0x20, or 0x21, plus 0x22, plus_uconst 0x23, shl 0x24,
    shr 0x25, shra 0x26, xor 0x27, eq 0x29, ge 0x2a, gt 0x2b, le 0x2c, lt 0x2d, ne 0x2e,
    deref_size 0x94, bit_piece 0x9d, stack_value 0x9f, LLVM_fragment 0x1000, LLVM_convert 0x1001,
    LLVM_arg 0x1005,
}

names! { FLAGS "DIFlag":
    Public 3, Private 1, Protected 2, FwdDecl 1 << 2, Virtual 1 << 5, Artificial 1 << 6,
    Explicit 1 << 7, Prototyped 1 << 8, ObjectPointer 1 << 10, Vector 1 << 11,
    StaticMember 1 << 12, LValueReference 1 << 13, RValueReference 1 << 14, ExportSymbols 1 << 15,
    BitField 1 << 19, NoReturn 1 << 20, TypePassByValue 1 << 22, TypePassByReference 1 << 23,
    EnumClass 1 << 24, NonTrivial 1 << 26, AllCallsDescribed 1 << 29,
}

names! { SUBPROGRAM_FLAGS "DISPFlag":
    Virtual 1, PureVirtual 2, LocalToUnit 4, Definition 8, Optimized 16,
}

names! { EMISSION_KINDS "": NoDebug 0, FullDebug 1, LineTablesOnly 2, DebugDirectivesOnly 3 }

names! { BOOLEANS "": false 0, true 1 }

impl Names {
    /// The names of the numbers in a field.
    pub(crate) fn of(key: DebugKey) -> Option<&'static Self> {
        Some(match key {
            DebugKey::Tag => &TAGS,
            DebugKey::Encoding => &ENCODINGS,
            DebugKey::Language | DebugKey::RuntimeLang => &LANGUAGES,
            DebugKey::Operand => &OPERATIONS,
            DebugKey::Flags => &FLAGS,
            DebugKey::SpFlags => &SUBPROGRAM_FLAGS,
            DebugKey::EmissionKind => &EMISSION_KINDS,
            DebugKey::IsDefinition | DebugKey::IsLocal | DebugKey::IsOptimized => &BOOLEANS,
            _ => return None,
        })
    }

    /// The number with this whole name.
    pub(crate) fn value(&self, name: &str) -> Option<u64> {
        let name = name.strip_prefix(self.prefix)?;
        self.names.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    /// The number of one of this table's own names, without the prefix.
    pub(crate) fn number(&self, name: &str) -> u64 {
        let entry = self.names.iter().find(|entry| entry.0 == name);
        debug_assert!(entry.is_some(), "`{name}` is not in the table");
        entry.map_or(0, |entry| entry.1)
    }

    /// The name of a number, without the prefix.
    pub(crate) fn name(&self, value: u64) -> Option<&'static str> {
        self.names.iter().find(|entry| entry.1 == value).map(|entry| entry.0)
    }
}

/// How many arguments follow an operation in an expression.
pub(crate) fn argument_count(operation: u64, is_llvm_3_7: bool) -> usize {
    match OPERATIONS.name(operation) {
        Some("bit_piece" | "LLVM_fragment" | "LLVM_convert") => 2,
        Some("constu" | "consts" | "plus_uconst" | "deref_size" | "LLVM_arg") => 1,
        Some("plus") => is_llvm_3_7.into(),
        _ => 0,
    }
}

/// The tag that text leaves out for a kind of node.
pub(crate) fn default_tag(kind: DebugKind) -> Option<u64> {
    match kind {
        DebugKind::BasicType => Some(TAGS.number("base_type")),
        DebugKind::TemplateValue => Some(TAGS.number("template_value_parameter")),
        _ => None,
    }
}
