//! Attributes and metadata attachments.

use crate::{Context, Md, Str, Type};

/// What an attribute describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum AttributeTarget {
    Function,
    Result,
    Param(u32),
}

/// The argument of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AttributeValue {
    /// `nounwind`
    Flag,
    /// `align 4`, `dereferenceable(4)`
    Int(u64),
    /// `byval(%T)`
    Type(Type),
    /// Any other built-in attribute, with the text in its parentheses: `memory(argmem: read)`.
    Other(Str),
    /// `"key"="value"`, or `"key"` with the empty value.
    Quoted(Str),
}

/// One attribute of a function or call, of its result or of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attribute {
    pub target: AttributeTarget,
    pub name: Str,
    pub value: AttributeValue,
}

id!(
    /// The interned attributes and attachments of an instruction, function or variable.
    Notes,
    "notes"
);

impl Notes {
    /// No attributes and no attachments.
    pub const NONE: Self = Self(0);
}

/// What [`Notes`] stand for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct NotesData {
    pub attributes: Vec<Attribute>,
    /// Kinds and nodes. An instruction's `!dbg` is in its [`crate::Origin`] instead.
    pub attachments: Vec<(Str, Md)>,
}

impl Context {
    /// What `notes` stand for.
    pub fn notes(&self, notes: Notes) -> &NotesData {
        &self.notes[notes]
    }

    /// The id of a set of attributes and attachments.
    pub fn intern_notes(&mut self, data: NotesData) -> Notes {
        self.notes.intern(data)
    }

    /// The argument of the attribute `name` on `target`.
    pub fn attribute(
        &self,
        notes: Notes,
        target: AttributeTarget,
        name: &str,
    ) -> Option<AttributeValue> {
        let mut all = self.notes[notes].attributes.iter();
        all.find(|it| it.target == target && self.strings.bytes(it.name) == name.as_bytes())
            .map(|it| it.value)
    }

    /// The value of a function's `"name"="value"` attribute.
    pub fn string_attribute(&self, notes: Notes, name: &str) -> Option<&str> {
        match self.attribute(notes, AttributeTarget::Function, name)? {
            AttributeValue::Quoted(value) => Some(&self.strings[value]),
            _ => None,
        }
    }

    /// `notes` with a function attribute `"name"="value"` added.
    pub fn with_string_attribute(&mut self, notes: Notes, name: &str, value: &str) -> Notes {
        let name = self.strings.intern(name);
        let value = AttributeValue::Quoted(self.strings.intern(value));
        let mut data = self.notes[notes].clone();
        data.attributes.push(Attribute { target: AttributeTarget::Function, name, value });
        self.intern_notes(data)
    }

    /// The node attached as `kind`.
    pub fn attachment(&self, notes: Notes, kind: &str) -> Option<Md> {
        let mut all = self.notes[notes].attachments.iter();
        all.find(|(name, _)| &self.strings[*name] == kind).map(|&(_, md)| md)
    }

    /// `notes` with the attachment `kind` set, or removed.
    pub fn with_attachment(&mut self, notes: Notes, kind: &str, node: Option<Md>) -> Notes {
        let kind = self.strings.intern(kind);
        let mut data = self.notes[notes].clone();
        data.attachments.retain(|(name, _)| *name != kind);
        data.attachments.extend(node.map(|node| (kind, node)));
        self.intern_notes(data)
    }
}
