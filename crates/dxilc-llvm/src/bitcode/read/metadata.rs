//! Metadata, debug info included.

use dxilc_ir::{DebugField, DebugKey, DebugKind, DebugNode, Md, MdData, Notes, Type};
use smallvec::SmallVec;

use super::record::{self, Record, malformed};
use super::{Reader, Result, Symbol};
use crate::bitcode::metadata_record;
use crate::bitstream::{BitReader, decode_signed};
use crate::schema::{Form, Schema};
use crate::typing::sign_extend;

/// What a metadata number stands for.
#[derive(Clone, Copy)]
pub(super) enum Piece {
    Md(Md),
    /// The type and number of one of the function's values.
    Local(Type, u64),
}

impl Reader<'_> {
    /// The metadata with this number, which the open block may still define.
    #[inline]
    fn md(&mut self, id: u64) -> Md {
        match usize::try_from(id).ok().and_then(|index| self.metadata.get(index)) {
            Some(&Piece::Md(md)) => md,
            Some(Piece::Local(..)) => self.cx.metadata.node(&[]),
            None => *self.forward_metadata.entry(id).or_insert_with(|| self.cx.metadata.node(&[])),
        }
    }

    #[inline]
    fn optional_md(&mut self, number: u64) -> Option<Md> {
        Some(self.md(number.checked_sub(1)?))
    }

    /// The metadata with this number, outside a metadata block.
    pub(super) fn defined_md(&self, id: u64) -> Result<Md> {
        match record::entry(&self.metadata, id, "metadata")? {
            Piece::Md(md) => Ok(md),
            Piece::Local(..) => malformed("metadata"),
        }
    }

    /// The same, where it must be neither a string nor a constant.
    pub(super) fn defined_node(&self, id: u64) -> Result<Md> {
        self.defined_md(id).and_then(|md| self.expect_node(md))
    }

    fn expect_node(&self, md: Md) -> Result<Md> {
        match self.cx.metadata[md] {
            MdData::String(_) | MdData::Value(_) => record::refuse("expected a metadata node"),
            _ => Ok(md),
        }
    }

    #[inline]
    fn define_md(&mut self, data: MdData) {
        let id = self.metadata.len() as u64;
        let forward =
            if self.forward_metadata.is_empty() { None } else { self.forward_metadata.remove(&id) };
        let md = match forward {
            Some(md) => {
                self.cx.metadata.set(md, data);
                md
            }
            None => self.cx.metadata.push(data),
        };
        self.metadata.push(Piece::Md(md));
    }

    pub(super) fn metadata_block(&mut self, block: u32) -> Result<()> {
        let mut name = None;
        self.records(block, |reader, code, mut record| {
            match (code, name.take()) {
                (metadata_record::NAME, None) => name = Some(reader.text(record.0)),
                (metadata_record::NAMED_NODE, Some(name)) => {
                    let operands = record.0.iter().map(|&id| {
                        let md = reader.md(id);
                        reader.expect_node(md)
                    });
                    let operands = operands.collect::<Result<_>>()?;
                    reader.cx.metadata.named.push((name, operands));
                }
                (metadata_record::NAMED_NODE, _) | (_, Some(_)) => {
                    return malformed("named metadata");
                }
                (metadata_record::KIND, _) => {
                    let (id, start) = (record.next()?, reader.kind_names.len());
                    reader.kind_names.extend(record.0.iter().map(|&it| it as u8));
                    if reader.kinds.insert(id, start..reader.kind_names.len()).is_some() {
                        return malformed("metadata kind");
                    }
                }
                (metadata_record::GLOBAL_ATTACHMENT, _) => reader.global_attachments(record)?,
                (metadata_record::INDEX | metadata_record::INDEX_OFFSET, _) => {}
                (metadata_record::STRINGS, _) => reader.strings(record)?,
                _ => reader.piece(code, record)?,
            }
            Ok(())
        })?;
        self.forward_metadata.keys().min().map_or(Ok(()), |&id| record::unknown("metadata", id))
    }

    /// A blob of lengths, then of characters.
    fn strings(&mut self, mut record: Record) -> Result<()> {
        let (count, mut offset, blob) = (record.next()?, record.next()?, self.bits.blob());
        let mut lengths = BitReader::raw(record::slice(blob, 0, offset)?);
        self.spend(blob.len())?;
        for _ in 0..count {
            if lengths.bits_left() == 0 {
                return malformed("metadata strings");
            }
            let text = record::slice(blob, offset, lengths.vbr(6))?;
            offset += text.len() as u64;
            let text = self.intern(text);
            self.define_md(MdData::String(text));
        }
        Ok(())
    }

    fn piece(&mut self, code: u32, mut record: Record) -> Result<()> {
        let data = match code {
            metadata_record::STRING => MdData::String(self.text(record.0)),
            metadata_record::VALUE => {
                let (ty, id) = (self.ty(record.next()?)?, record.next()?);
                let known = usize::try_from(id).ok().and_then(|index| self.values.get(index));
                match known.and_then(|value| value.as_const()) {
                    Some(constant) if self.cx.constants[constant].ty == ty => {
                        MdData::Value(constant)
                    }
                    Some(_) => return malformed("metadata value"),
                    None => {
                        self.metadata.push(Piece::Local(ty, id));
                        return Ok(());
                    }
                }
            }
            metadata_record::NODE | metadata_record::DISTINCT_NODE => MdData::Node {
                distinct: code == metadata_record::DISTINCT_NODE,
                operands: record.0.iter().map(|&number| self.optional_md(number)).collect(),
            },
            _ => match Schema::with_code(code) {
                schema
                    if self.cx.typed_pointers
                        && !schema.is_some_and(|it| it.fits_dxil(record.0.len())) =>
                {
                    return malformed("metadata");
                }
                Some(schema) if self.options.keeps(schema.kind) => {
                    MdData::Debug(self.debug_node(schema, record))
                }
                _ => MdData::Node { distinct: false, operands: Default::default() },
            },
        };
        self.define_md(data);
        Ok(())
    }

    fn debug_node(&mut self, schema: &Schema, record: Record) -> DebugNode {
        let mut fields = SmallVec::<[(DebugKey, DebugField); 20]>::new();
        for field in schema.fields {
            let stored = field.place(self.cx.typed_pointers).map(|place| record.get(place));
            let value = stored.and_then(|stored| self.debug_field(field.form, stored, record));
            fields.extend(value.filter(|&it| it != DebugField::Int(0)).map(|it| (field.key, it)));
        }
        if schema.kind == DebugKind::Expression {
            fields.extend(
                record.0.iter().skip(1).map(|&it| (DebugKey::Operand, DebugField::Int(it))),
            );
        }
        DebugNode {
            kind: schema.kind,
            distinct: record.get(0) & 1 != 0,
            fields: fields.as_slice().into(),
        }
    }

    fn debug_field(&mut self, form: Form, stored: u64, record: Record) -> Option<DebugField> {
        Some(match (form, self.cx.typed_pointers) {
            (Form::Int, _) | (Form::Size, true) => DebugField::Int(stored),
            (Form::Ref | Form::Text, _) => DebugField::Md(self.optional_md(stored)?),
            (Form::Direct, _) => DebugField::Md(self.md(stored)),
            (Form::Signed | Form::Bound, true) => {
                DebugField::Int((stored >> 1) ^ (stored & 1).wrapping_neg())
            }
            (Form::Signed, false) => {
                // An enumerator's record starts with its signedness and its width.
                let (bits, is_unsigned) = (decode_signed(stored) as u64, record.get(0) & 2 != 0);
                let width = if is_unsigned { 64 } else { record.get(1).min(64) as u32 };
                DebugField::Int(sign_extend(bits, width) as u64)
            }
            (Form::Size | Form::Bound, false) => {
                let md = self.optional_md(stored)?;
                self.cx.md_as_bits(md).map_or(DebugField::Md(md), DebugField::Int)
            }
        })
    }

    fn global_attachments(&mut self, mut record: Record) -> Result<()> {
        match self.symbol(record.next()?)? {
            Symbol::Global(global) => {
                self.cx.globals[global].notes =
                    self.attach(self.cx.globals[global].notes, record)?;
            }
            Symbol::Function(func) => {
                self.cx.functions[func].notes =
                    self.attach(self.cx.functions[func].notes, record)?;
            }
        }
        Ok(())
    }

    /// `notes` with the attachments in a record of kinds and nodes.
    pub(super) fn attach(&mut self, notes: Notes, mut record: Record) -> Result<Notes> {
        let mut data = self.cx.notes(notes).clone();
        self.spend(data.attributes.len() + data.attachments.len())?;
        while let Some(id) = record.optional() {
            let Some(name) = self.kinds.get(&id).cloned() else {
                return record::unknown("metadata kind", id);
            };
            self.spend(name.len())?;
            let kind = self.cx.strings.intern(&String::from_utf8_lossy(&self.kind_names[name]));
            data.attachments.push((kind, self.defined_node(record.next()?)?));
        }
        Ok(self.cx.intern_notes(data))
    }
}
