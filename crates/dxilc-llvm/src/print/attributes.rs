//! Attributes and their groups.

use dxilc_ir::{Attribute, AttributeTarget, AttributeValue, Notes};

use super::Printer;
use super::values::Quoted;

impl Printer<'_> {
    /// The number of the group of the function attributes in `notes`, if there are any.
    pub(super) fn group_number(&mut self, notes: Notes) -> Option<usize> {
        let mut group = self.cx.notes(notes).attributes.clone();
        group.retain(|attribute| attribute.target == AttributeTarget::Function);
        (!group.is_empty()).then(|| self.groups.insert_full(group).0)
    }

    pub(super) fn group_reference(&mut self, notes: Notes) {
        if let Some(number) = self.group_number(notes) {
            put!(self, " #{number}");
        }
    }

    /// The attributes of one target, each after a space.
    pub(super) fn attributes(&mut self, notes: Notes, target: AttributeTarget) {
        for attribute in self.cx.notes(notes).attributes.iter().filter(|it| it.target == target) {
            self.attribute(attribute);
        }
    }

    /// The comment that lists a function's built-in attributes.
    pub(super) fn attribute_comment(&mut self, notes: Notes) {
        let mut listed = self.cx.notes(notes).attributes.iter().filter(|it| {
            it.target == AttributeTarget::Function && !matches!(it.value, AttributeValue::Quoted(_))
        });
        if let Some(first) = listed.next() {
            self.text("; Function Attrs:");
            [first].into_iter().chain(listed).for_each(|attribute| self.attribute(attribute));
            self.text("\n");
        }
    }

    fn attribute(&mut self, attribute: &Attribute) {
        let strings = &self.cx.strings;
        let name = &strings[attribute.name];
        match attribute.value {
            AttributeValue::Flag => put!(self, " {name}"),
            AttributeValue::Int(value) => match (name, attribute.target) {
                ("align" | "alignstack", AttributeTarget::Function) => {
                    put!(self, " {name}={value}")
                }
                ("align", _) => put!(self, " align {value}"),
                _ => put!(self, " {name}({value})"),
            },
            AttributeValue::Type(_) if self.cx.typed_pointers => put!(self, " {name}"),
            AttributeValue::Type(ty) => {
                put!(self, " {name}(");
                self.ty(ty);
                self.text(")");
            }
            AttributeValue::Other(argument) => put!(self, " {name}({})", &strings[argument]),
            AttributeValue::Quoted(value) => match &strings[value] {
                "" => put!(self, " {}", Quoted(name)),
                value => put!(self, " {}={}", Quoted(name), Quoted(value)),
            },
        }
    }

    pub(super) fn attribute_groups(&mut self) {
        self.text(if self.groups.is_empty() { "" } else { "\n" });
        for (number, group) in std::mem::take(&mut self.groups).iter().enumerate() {
            put!(self, "attributes #{number} = {{");
            group.iter().for_each(|attribute| self.attribute(attribute));
            self.text(" }\n");
        }
    }
}
