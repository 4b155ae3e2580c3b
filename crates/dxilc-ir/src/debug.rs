//! Debug info: LLVM's specialized metadata nodes, as lists of named fields.

use smallvec::SmallVec;

use crate::{Context, Md, MdData};

keywords! {
    /// The kinds of specialized node that readers keep. Any other is read as `!{}`.
    DebugKind {
        Location "DILocation", Subprogram "DISubprogram", LexicalBlock "DILexicalBlock",
        LexicalBlockFile "DILexicalBlockFile", File "DIFile", CompileUnit "DICompileUnit",
        Namespace "DINamespace", BasicType "DIBasicType", DerivedType "DIDerivedType",
        CompositeType "DICompositeType", SubroutineType "DISubroutineType", Subrange "DISubrange",
        Enumerator "DIEnumerator", TemplateType "DITemplateTypeParameter",
        TemplateValue "DITemplateValueParameter", LocalVariable "DILocalVariable",
        GlobalVariable "DIGlobalVariable", GlobalVariableExpression "DIGlobalVariableExpression",
        ImportedEntity "DIImportedEntity", Expression "DIExpression", Label "DILabel",
    }
}

keywords! {
    /// The fields that readers keep. Each number in an expression is an `Operand`.
    DebugKey {
        Line "line", Column "column", Scope "scope", InlinedAt "inlinedAt", Name "name",
        File "file", Type "type", Tag "tag", Flags "flags", Align "align", Arg "arg",
        BaseType "baseType", ContainingType "containingType", Count "count",
        Declaration "declaration", Directory "directory", Discriminator "discriminator",
        DwoId "dwoId", Elements "elements", EmissionKind "emissionKind", Encoding "encoding",
        Entity "entity", Enums "enums", Expr "expr", ExtraData "extraData", Filename "filename",
        Function "function", Globals "globals", Identifier "identifier", Imports "imports",
        IsDefinition "isDefinition", IsLocal "isLocal", IsOptimized "isOptimized",
        Language "language", LinkageName "linkageName", LowerBound "lowerBound", Offset "offset",
        Producer "producer", RetainedNodes "retainedNodes", RetainedTypes "retainedTypes",
        RuntimeLang "runtimeLang", RuntimeVersion "runtimeVersion", ScopeLine "scopeLine",
        Size "size", Source "source", SplitDebugFilename "splitDebugFilename", SpFlags "spFlags",
        Subprograms "subprograms", TemplateParams "templateParams", Types "types", Unit "unit",
        Value "value", Var "var", Variable "variable", Variables "variables",
        VirtualIndex "virtualIndex", Virtuality "virtuality", VtableHolder "vtableHolder",
        Operand "",
    }
}

/// The value of a field. Text is a metadata string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugField {
    Int(u64),
    Md(Md),
}

impl DebugField {
    /// The number that this is, if it is one.
    pub fn int(self) -> Option<u64> {
        if let Self::Int(value) = self { Some(value) } else { None }
    }

    /// The metadata that this is, if it is any.
    pub fn md(self) -> Option<Md> {
        if let Self::Md(md) = self { Some(md) } else { None }
    }
}

/// A specialized node such as `!DILocation(...)`. A field that is absent is zero or `null`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DebugNode {
    pub kind: DebugKind,
    pub distinct: bool,
    pub fields: Box<[(DebugKey, DebugField)]>,
}

impl DebugNode {
    /// The field `key`.
    pub fn field(&self, key: DebugKey) -> Option<DebugField> {
        self.fields.iter().find(|field| field.0 == key).map(|field| field.1)
    }

    /// The number in the field `key`.
    pub fn int(&self, key: DebugKey) -> u64 {
        self.field(key).and_then(DebugField::int).unwrap_or(0)
    }

    /// The metadata in the field `key`.
    pub fn md(&self, key: DebugKey) -> Option<Md> {
        self.field(key)?.md()
    }

    /// This node with the field `key` set, or removed.
    pub fn with(&self, key: DebugKey, value: Option<DebugField>) -> Self {
        let others = self.fields.iter().copied().filter(|field| field.0 != key);
        Self { fields: others.chain(value.map(|value| (key, value))).collect(), ..*self }
    }
}

/// A place in a source file. Lines and columns count from one; zero means unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourcePosition<'a> {
    /// What `file` is relative to, if it is relative.
    pub directory: &'a str,
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
}

/// Calls inlined deeper than this lose their middle frames. It also ends cyclic chains.
const MAX_FRAMES: usize = 64;

impl Context {
    /// The specialized node that `md` is, if it is one.
    pub fn debug_node(&self, md: Md) -> Option<&DebugNode> {
        if let MdData::Debug(node) = &self.metadata[md] { Some(node) } else { None }
    }

    /// Adds a specialized node with these numbers and references.
    pub fn add_debug_node(
        &mut self,
        kind: DebugKind,
        ints: &[(DebugKey, u64)],
        mds: &[(DebugKey, Md)],
    ) -> Md {
        let ints = ints.iter().map(|&(key, value)| (key, DebugField::Int(value)));
        let fields = ints.chain(mds.iter().map(|&(key, md)| (key, DebugField::Md(md)))).collect();
        let distinct = matches!(kind, DebugKind::CompileUnit | DebugKind::Subprogram);
        self.metadata.push(MdData::Debug(DebugNode { kind, distinct, fields }))
    }

    /// The text in the field `key` of a node.
    pub fn debug_text(&self, node: &DebugNode, key: DebugKey) -> &str {
        node.md(key).and_then(|text| self.md_as_str(text)).unwrap_or("")
    }

    /// A location, then each call site that it was inlined at.
    pub fn frames(&self, location: Md) -> impl Iterator<Item = &DebugNode> {
        let caller = |node: &&DebugNode| self.debug_node(node.md(DebugKey::InlinedAt)?);
        std::iter::successors(self.debug_node(location), caller).take(MAX_FRAMES)
    }

    /// What `location` becomes when its instruction is inlined at `call_site`.
    pub fn inlined_location(&mut self, location: Md, call_site: Md) -> Md {
        let frames: SmallVec<[DebugNode; 4]> = self.frames(location).cloned().collect();
        frames.iter().rev().fold(call_site, |caller, frame| {
            let frame = frame.with(DebugKey::InlinedAt, Some(DebugField::Md(caller)));
            self.metadata.push(MdData::Debug(DebugNode { distinct: false, ..frame }))
        })
    }

    /// Where an [`crate::Origin::debug`] location is, then each call that it was inlined at.
    pub fn source_positions(&self, location: Md) -> impl Iterator<Item = SourcePosition<'_>> {
        self.frames(location).filter_map(|frame| {
            let scope = self.debug_node(frame.md(DebugKey::Scope)?)?;
            let file = self.debug_node(scope.md(DebugKey::File)?)?;
            Some(SourcePosition {
                directory: self.debug_text(file, DebugKey::Directory),
                file: self.debug_text(file, DebugKey::Filename),
                line: frame.int(DebugKey::Line) as u32,
                column: frame.int(DebugKey::Column) as u32,
            })
        })
    }
}
