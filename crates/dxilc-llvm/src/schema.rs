//! The fields of each kind of debug node: their order in text, and their places in records.

use dxilc_ir::{DebugKey, DebugKind};

/// How a record holds a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Int,
    /// One more than a metadata number, or zero for `null`.
    Ref,
    /// A `Ref` to a string.
    Text,
    /// A metadata number.
    Direct,
    /// An `Int` in LLVM 3.7, and since then a `Ref` to a constant.
    Size,
    /// A number with its sign in the lowest bit.
    Signed,
    /// `Signed` in LLVM 3.7, and since then a `Ref` to a constant.
    Bound,
}

pub(crate) struct FieldSchema {
    pub(crate) key: DebugKey,
    pub(crate) form: Form,
    /// Text has it even when it is zero, empty or `null`.
    pub(crate) is_required: bool,
    /// Its place in the records of LLVM 21 and of LLVM 3.7; zero if they lack it.
    places: [u8; 2],
}

impl FieldSchema {
    pub(crate) fn place(&self, is_llvm_3_7: bool) -> Option<usize> {
        Some(usize::from(self.places[usize::from(is_llvm_3_7)])).filter(|&place| place != 0)
    }
}

/// A record starts with a value whose lowest bit says whether the node is distinct.
pub(crate) struct Schema {
    pub(crate) kind: DebugKind,
    pub(crate) code: u32,
    pub(crate) fields: &'static [FieldSchema],
}

macro_rules! schemas {
    (@required) => { false };
    (@required required) => { true };
    ($($kind:ident $code:literal {
        $($key:ident $form:ident $old:literal $new:literal $($required:ident)?,)*
    })*) => {
        const SCHEMAS: &[Schema] = &[$(Schema {
            kind: DebugKind::$kind,
            code: $code,
            fields: &[$(FieldSchema {
                key: DebugKey::$key,
                form: Form::$form,
                is_required: schemas!(@required $($required)?),
                places: [$new, $old],
            },)*],
        },)*];
    };
}

// In the order of `DebugKind`. Each field has its place in LLVM 3.7, then in LLVM 21.
schemas! {
    Location 7 { Line Int 1 1 required, Column Int 2 2, Scope Direct 3 3 required, InlinedAt Ref 4 4, }
    Subprogram 21 {
        Name Text 2 2, LinkageName Text 3 3, Scope Ref 1 1 required, File Ref 4 4, Line Int 5 5,
        Type Ref 6 6, IsLocal Int 7 0 required, IsDefinition Int 8 0 required, ScopeLine Int 9 7,
        ContainingType Ref 10 8, Virtuality Int 11 0, VirtualIndex Int 12 10, Flags Int 13 11,
        SpFlags Int 0 9 required, IsOptimized Int 14 0 required, Function Ref 15 0, Unit Ref 0 12,
        TemplateParams Ref 16 13, Declaration Ref 17 14, Variables Ref 18 0, RetainedNodes Ref 0 15,
    }
    LexicalBlock 22 { Scope Ref 1 1 required, File Ref 2 2, Line Int 3 3, Column Int 4 4, }
    LexicalBlockFile 23 { Scope Ref 1 1 required, File Ref 2 2, Discriminator Int 3 3 required, }
    File 16 { Filename Text 1 1 required, Directory Text 2 2 required, Source Text 0 5, }
    CompileUnit 20 {
        Language Int 1 1 required, File Ref 2 2 required, Producer Text 3 3,
        IsOptimized Int 4 4 required, Flags Text 5 5, RuntimeVersion Int 6 6 required,
        SplitDebugFilename Text 7 7, EmissionKind Int 8 8 required, Enums Ref 9 9,
        RetainedTypes Ref 10 10, Subprograms Ref 11 0, Globals Ref 12 12, Imports Ref 13 13,
        DwoId Int 14 14,
    }
    Namespace 24 { Name Text 3 2, Scope Ref 1 1 required, File Ref 2 0, Line Int 4 0, }
    BasicType 15 { Tag Int 1 1, Name Text 2 2, Size Size 3 3, Align Int 4 4, Encoding Int 5 5, }
    DerivedType 17 {
        Tag Int 1 1 required, Name Text 2 2, Scope Ref 5 5, File Ref 3 3, Line Int 4 4,
        BaseType Ref 6 6 required, Size Size 7 7, Align Int 8 8, Offset Size 9 9, Flags Int 10 10,
        ExtraData Ref 11 11,
    }
    CompositeType 18 {
        Tag Int 1 1 required, Name Text 2 2, Scope Ref 5 5, File Ref 3 3, Line Int 4 4,
        BaseType Ref 6 6, Size Size 7 7, Align Int 8 8, Offset Size 9 9, Flags Int 10 10,
        Elements Ref 11 11, RuntimeLang Int 12 12, VtableHolder Ref 13 13,
        TemplateParams Ref 14 14, Identifier Text 15 15,
    }
    SubroutineType 19 { Flags Int 1 1, Types Ref 2 2 required, }
    Subrange 13 { Count Size 1 1 required, LowerBound Bound 2 2, }
    Enumerator 14 { Name Text 2 2 required, Value Signed 1 3 required, }
    TemplateType 25 { Name Text 1 1, Type Ref 2 2 required, }
    TemplateValue 26 { Tag Int 1 1, Name Text 2 2, Type Ref 3 3, Value Ref 4 5 required, }
    LocalVariable 28 {
        Tag Int 1 0 required, Name Text 3 2, Arg Int 7 6, Scope Ref 2 1 required, File Ref 4 3,
        Line Int 5 4, Type Ref 6 5, Flags Int 8 7,
    }
    GlobalVariable 27 {
        Name Text 2 2, LinkageName Text 3 3, Scope Ref 1 1 required, File Ref 4 4, Line Int 5 5,
        Type Ref 6 6, IsLocal Int 7 7 required, IsDefinition Int 8 8 required, Variable Ref 9 0,
        Declaration Ref 10 9,
    }
    GlobalVariableExpression 37 { Var Ref 0 1 required, Expr Ref 0 2 required, }
    ImportedEntity 31 {
        Tag Int 1 1 required, Name Text 5 5, Scope Ref 2 2 required, Entity Ref 3 3, File Ref 0 6,
        Line Int 4 4,
    }
    Expression 29 {}
    Label 40 { Scope Ref 0 1 required, Name Text 0 2 required, File Ref 0 3 required, Line Int 0 4 required, }
}

impl Schema {
    pub(crate) fn of(kind: DebugKind) -> &'static Self {
        &SCHEMAS[kind as usize]
    }

    /// Whether LLVM 3.7 has records of this kind and length.
    pub(crate) fn fits_dxil(&self, len: usize) -> bool {
        match self.fields.iter().filter_map(|field| field.place(true)).max() {
            Some(last) => len == last + 1,
            None => self.kind == DebugKind::Expression && len > 0,
        }
    }

    pub(crate) fn with_code(code: u32) -> Option<&'static Self> {
        SCHEMAS.iter().find(|schema| schema.code == code)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kinds_index_the_table() {
        assert!(DebugKind::ALL.iter().all(|&kind| Schema::of(kind).kind == kind));
    }
}
