//! Metadata, debug info included.

use dxilc_ir::{ConstKind, DebugField, DebugKey, DebugKind, DebugNode, Md, MdData, Notes, Str};

use super::values::Quoted;
use super::{Printer, functions, globals};
use crate::dwarf::{self, Names};
use crate::keywords::is_name_byte;
use crate::schema::{FieldSchema, Form, Schema};
use crate::uniquing::{children, is_distinct};

impl Printer<'_> {
    /// Numbers the nodes in the order that LLVM meets them.
    pub(super) fn number_metadata(&mut self) {
        let cx = self.cx;
        let attached = |notes| cx.notes(notes).attachments.iter().map(|attachment| attachment.1);
        let mut roots: Vec<_> = globals(cx).flat_map(|it| attached(cx.globals[it].notes)).collect();
        roots.extend(cx.metadata.named.iter().flat_map(|named| &named.1));
        for func in functions(cx) {
            roots.extend(attached(cx.functions[func].notes));
            let body = &self.module.bodies[func];
            for inst in body.insts() {
                for constant in body.operands(inst).iter().filter_map(|it| it.as_const()) {
                    if let ConstKind::Metadata(md) = cx.constants[constant].kind {
                        roots.push(md);
                    }
                }
                roots.extend(body[inst].origin.debug.expand());
                roots.extend(attached(body[inst].notes));
            }
        }
        roots.reverse();
        while let Some(md) = roots.pop() {
            self.uniquer.add(&cx.metadata, md);
            let md = self.uniquer.stand_in(md);
            let is_numbered = match &cx.metadata[md] {
                MdData::Node { .. } => true,
                MdData::Debug(node) => cx.typed_pointers || node.kind != DebugKind::Expression,
                _ => false,
            };
            if is_numbered && self.nodes.insert(md) {
                roots.extend(children(&cx.metadata[md]).rev());
            }
        }
    }

    fn metadata_name(&mut self, name: Str) {
        self.text("!");
        for (index, byte) in self.cx.strings[name].bytes().enumerate() {
            if is_name_byte(byte) && (index > 0 || !byte.is_ascii_digit()) {
                self.out.push(byte.into());
            } else {
                put!(self, "\\{byte:02X}");
            }
        }
    }

    pub(super) fn attachments(&mut self, notes: Notes, separator: &str) {
        for &(kind, md) in &self.cx.notes(notes).attachments {
            self.text(separator);
            self.metadata_name(kind);
            self.text(" ");
            self.metadata(md);
        }
    }

    pub(super) fn metadata(&mut self, md: Md) {
        match self.nodes.get_index_of(&self.uniquer.stand_in(md)) {
            Some(number) => put!(self, "!{number}"),
            None => self.metadata_content(md),
        }
    }

    pub(super) fn all_metadata(&mut self) {
        self.text(if self.cx.metadata.named.is_empty() { "" } else { "\n" });
        for (name, operands) in &self.cx.metadata.named {
            self.metadata_name(*name);
            self.text(" = !{");
            self.list(operands.iter().copied(), Self::metadata);
            self.text("}\n");
        }
        self.text(if self.nodes.is_empty() { "" } else { "\n" });
        for number in 0..self.nodes.len() {
            let md = self.nodes[number];
            let distinct = if is_distinct(&self.cx.metadata[md]) { "distinct " } else { "" };
            put!(self, "!{number} = {distinct}");
            self.metadata_content(md);
            self.text("\n");
        }
    }

    fn metadata_content(&mut self, md: Md) {
        match &self.cx.metadata[md] {
            &MdData::String(text) => put!(self, "!{}", Quoted(&self.cx.strings[text])),
            &MdData::Value(constant) => self.typed_constant(constant),
            MdData::Node { operands, .. } => {
                self.text("!{");
                self.list(operands, |printer, operand| match *operand {
                    Some(md) => printer.metadata(md),
                    None => printer.text("null"),
                });
                self.text("}");
            }
            MdData::Debug(node) => {
                put!(self, "!{}(", node.kind.name());
                match node.kind {
                    DebugKind::Expression => self.expression(node),
                    _ => self.fields(node),
                }
                self.text(")");
            }
        }
    }

    fn expression(&mut self, node: &DebugNode) {
        let mut arguments = 0;
        self.list(&node.fields, |printer, field| {
            let DebugField::Int(value) = field.1 else { return printer.text("0") };
            if arguments > 0 {
                arguments -= 1;
                return put!(printer, "{value}");
            }
            arguments = dwarf::argument_count(value, printer.cx.typed_pointers);
            printer.named_number(&dwarf::OPERATIONS, value);
        });
    }

    fn fields(&mut self, node: &DebugNode) {
        let is_llvm_3_7 = self.cx.typed_pointers;
        let default_tag = dwarf::default_tag(node.kind);
        let is_shown = |field: &&FieldSchema| {
            let has_place = field.place(is_llvm_3_7).is_some();
            match node.field(field.key) {
                None | Some(DebugField::Int(0)) => has_place && field.is_required,
                Some(DebugField::Int(tag)) if field.key == DebugKey::Tag => {
                    has_place && Some(tag) != default_tag
                }
                Some(_) => has_place,
            }
        };
        let fields = Schema::of(node.kind).fields.iter().filter(is_shown);
        self.list(fields, |printer, field| printer.field(node, field));
    }

    fn field(&mut self, node: &DebugNode, &FieldSchema { key, form, .. }: &FieldSchema) {
        put!(self, "{}: ", key.name());
        match (form, node.md(key), Names::of(key), node.int(key)) {
            (Form::Text, ..) => put!(self, "{}", Quoted(self.cx.debug_text(node, key))),
            (_, Some(md), ..) => self.metadata(md),
            (Form::Ref | Form::Direct, ..) => self.text("null"),
            (.., value) if key == DebugKey::EmissionKind && self.cx.typed_pointers => {
                put!(self, "{value}")
            }
            (.., Some(names), value @ 1..) if names.prefix.starts_with("DI") => {
                self.named_flags(names, value)
            }
            (.., Some(names), value) => self.named_number(names, value),
            (.., value) => put!(self, "{}", value as i64),
        }
    }

    fn named_number(&mut self, names: &Names, value: u64) {
        match names.name(value) {
            Some(name) => put!(self, "{}{name}", names.prefix),
            None => put!(self, "{value}"),
        }
    }

    fn named_flags(&mut self, names: &Names, mut rest: u64) {
        while rest != 0 {
            let known = names.names.iter().map(|entry| entry.1).find(|&flag| rest & flag == flag);
            let flag = known.unwrap_or(rest);
            self.named_number(names, flag);
            rest &= !flag;
            self.text(if rest == 0 { "" } else { " | " });
        }
    }
}
