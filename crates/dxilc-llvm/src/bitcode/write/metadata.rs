//! Metadata, debug info included.

use dxilc_ir::{DebugKind, DebugNode, Error, MdData, Result};

use super::Writer;
use crate::bitcode::{block, metadata_record};
use crate::bitstream::Field::{Array, Fixed, Literal, Vbr};
use crate::schema::{Form, Schema};

impl Writer<'_> {
    pub(super) fn metadata(&mut self) -> Result<()> {
        if !self.ids.metadata.order.is_empty() || !self.cx.metadata.named.is_empty() {
            self.out.enter(block::METADATA, 3);
            self.pieces()?;
            self.named_metadata();
            self.out.leave();
        }
        if !self.ids.kinds.is_empty() {
            self.out.enter(block::METADATA, 3);
            for (number, &kind) in (1..).zip(&self.ids.kinds) {
                self.record.push(number);
                self.push_text(kind);
                self.emit(metadata_record::KIND);
            }
            self.out.leave();
        }
        Ok(())
    }

    fn pieces(&mut self) -> Result<()> {
        let (cx, ids) = (self.cx, self.ids);
        let string = self.out.define(&[Literal(metadata_record::STRING.into()), Array, Fixed(8)]);
        let value =
            self.out.define(&[Literal(metadata_record::VALUE.into()), self.type_field, Vbr(8)]);
        for &md in &ids.metadata.order {
            match &cx.metadata[md] {
                &MdData::String(text) => {
                    self.out.abbreviated_text(&string, &[], cx.strings[text].as_bytes());
                }
                &MdData::Value(constant) => {
                    let ty = cx.constants[constant].ty;
                    self.out.abbreviated(&value, &[ids.ty(ty), ids.constant(constant)]);
                }
                MdData::Node { distinct, operands } => {
                    self.record.extend(operands.iter().map(|&operand| ids.optional_md(operand)));
                    let codes = [metadata_record::NODE, metadata_record::DISTINCT_NODE];
                    self.emit(codes[usize::from(*distinct)]);
                }
                MdData::Debug(node) => self.debug_node(node)?,
            }
        }
        Ok(())
    }

    fn named_metadata(&mut self) {
        let abbreviation =
            self.out.define(&[Literal(metadata_record::NAME.into()), Array, Fixed(8)]);
        for (name, operands) in &self.cx.metadata.named {
            self.out.abbreviated_text(&abbreviation, &[], self.cx.strings[*name].as_bytes());
            self.record.extend(operands.iter().map(|&md| self.ids.md(md)));
            self.emit(metadata_record::NAMED_NODE);
        }
    }

    fn debug_node(&mut self, node: &DebugNode) -> Result<()> {
        let schema = Schema::of(node.kind);
        self.record.push(node.distinct.into());
        if node.kind == DebugKind::Expression {
            self.record.extend(node.fields.iter().map(|field| field.1.int().unwrap_or(0)));
        }
        for field in schema.fields {
            let Some(place) = field.place(true) else { continue };
            let (number, md) = (node.int(field.key), node.md(field.key));
            self.record.resize(self.record.len().max(place + 1), 0);
            self.record[place] = match field.form {
                Form::Int | Form::Size => number,
                Form::Signed | Form::Bound => (number << 1) ^ (number as i64 >> 63) as u64,
                Form::Ref => self.ids.optional_md(md),
                Form::Text => {
                    self.ids.optional_md(md.filter(|&md| self.cx.md_as_str(md).is_some()))
                }
                Form::Direct => {
                    self.ids.md(md.ok_or_else(|| Error::unlocated("a location has no scope"))?)
                }
            };
        }
        if !schema.fits_dxil(self.record.len()) {
            return Err(Error::unlocated(format!("LLVM 3.7 has no `{}`", node.kind.name())));
        }
        self.emit(schema.code);
        Ok(())
    }
}
