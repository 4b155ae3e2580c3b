//! Clang's syntax tree of a preprocessed source, as far as the mends need it.

use std::ops::Range;

use serde::Deserialize;

use crate::compile::in_identifier;

/// Reading and walking the tree recurse.
pub(super) const MOST_LEVELS: usize = 512;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Node<'a> {
    pub id: &'a str,
    pub kind: &'a str,
    pub name: String,
    pub is_implicit: bool,
    pub storage_class: &'a str,
    pub opcode: &'a str,
    pub cast_kind: &'a str,
    pub inner: Vec<Node<'a>>,
    #[serde(rename = "type")]
    ty: Type,
    bases: Vec<Node<'a>>,
    range: Ends,
    referenced_decl: Option<Box<Node<'a>>>,
    referenced_member_decl: &'a str,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Type {
    qual_type: String,
    desugared_qual_type: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Ends {
    begin: Token,
    end: Token,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Token {
    offset: usize,
    tok_len: usize,
}

/// Why the code at an offset of the source cannot be compiled.
pub(super) struct Refusal {
    pub offset: usize,
    pub cause: String,
}

/// A matrix type.
#[derive(Clone, Copy)]
pub(super) struct Matrix<'a> {
    pub element: &'a str,
    pub rows: u32,
    pub columns: u32,
}

impl<'a> Node<'a> {
    pub(super) fn parse(json: &'a [u8]) -> Result<Self, String> {
        let mut reader = serde_json::Deserializer::from_slice(json);
        reader.disable_recursion_limit();
        Self::deserialize(&mut reader).map_err(|why| format!("cannot read clang's tree: {why}"))
    }

    pub(super) fn is_typedef(&self) -> bool {
        matches!(self.kind, "TypedefDecl" | "TypeAliasDecl")
    }

    /// The node's bytes in the source.
    pub(super) fn span(&self) -> Range<usize> {
        self.range.begin.offset..self.range.end.offset + self.range.end.tok_len
    }

    /// The id of the variable or field that an expression names.
    pub(super) fn referent(&self) -> &'a str {
        self.referenced_decl.as_ref().map_or(self.referenced_member_decl, |it| it.id)
    }

    /// The words of the type as it was written, without those of its template arguments.
    pub(super) fn type_words(&self) -> impl Iterator<Item = &str> {
        let text = self.ty.qual_type.as_str();
        let before = text.split_once('<').map_or(text, |it| it.0);
        let after = text.rsplit_once('>').map_or("", |it| it.1);
        [before, after].into_iter().flat_map(|it| it.split(|c| !in_identifier(c)))
    }

    fn plain_type(&self) -> &str {
        self.ty.desugared_qual_type.as_ref().unwrap_or(&self.ty.qual_type)
    }

    /// What stands between the angle brackets, if the type is an instance of `template`.
    fn type_arguments(&self, template: &str) -> Option<&str> {
        let (name, arguments) = self.plain_type().split_once('<')?;
        name.rsplit([' ', ':']).next().filter(|&name| name == template)?;
        Some(arguments.rsplit_once('>')?.0)
    }

    pub(super) fn is_vector(&self) -> bool {
        self.type_arguments("vector").is_some()
    }

    /// Whether the type is `bool`, or a vector or matrix of it.
    pub(super) fn is_bool(&self) -> bool {
        self.plain_type().split(|c| !in_identifier(c)).any(|word| word == "bool")
    }

    /// The node's type, if it is a matrix or is written as an array of `matrix<...>`.
    pub(super) fn matrices(&self) -> Option<Matrix<'_>> {
        let mut arguments = self.type_arguments("matrix")?.rsplitn(3, ", ");
        let mut size = || arguments.next()?.parse().ok();
        let (columns, rows) = (size()?, size()?);
        Some(Matrix { element: arguments.next()?, rows, columns })
    }

    /// The node's type, if it is one matrix.
    pub(super) fn matrix(&self) -> Option<Matrix<'_>> {
        self.matrices().filter(|_| !self.has_brackets())
    }

    /// Whether the type is written as an array.
    pub(super) fn has_brackets(&self) -> bool {
        self.ty.qual_type.contains('[')
    }

    /// The words of the type, with those of its template arguments.
    pub(super) fn all_type_words(&self) -> impl Iterator<Item = &str> {
        self.ty.qual_type.split(|c| !in_identifier(c))
    }

    /// The words of a struct's base types.
    pub(super) fn base_words(&self) -> impl Iterator<Item = &str> {
        self.bases.iter().flat_map(Self::all_type_words)
    }

    /// Refuses the source at this node.
    pub(super) fn refusal(&self, cause: String) -> Refusal {
        Refusal { offset: self.span().start, cause }
    }

    /// Visits each declaration and statement that the source spells, with its parent.
    pub(super) fn walk<'n>(&'n self, visit: &mut impl FnMut(&'n Self, &'n Self)) {
        for child in self.inner.iter().filter(|it| !it.is_implicit) {
            visit(self, child);
            child.walk(visit);
        }
    }
}
