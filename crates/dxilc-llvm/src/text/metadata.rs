//! Metadata, debug info included.

use dxilc_ir::{DebugField, DebugKey, DebugKind, DebugNode, Md, MdData, Str};
use smallvec::SmallVec;

use super::cursor::{Name, error_at};
use super::{Reader, Result, Retry};
use crate::dwarf::{self, Names};
use crate::keywords::is_name_byte;

impl Reader<'_> {
    /// `!0 = ...` or `!name = !{...}`
    pub(super) fn top_level_metadata(&mut self) -> Result<()> {
        let start = self.text.at;
        if self.text.ahead(1).is_ascii_digit() {
            let index = self.metadata_index()?;
            let (md, first_use) = &mut self.numbered_metadata[index];
            if first_use.take().is_none() {
                return error_at(start, "this metadata is defined twice");
            }
            let md = *md;
            self.text.expect(b'=')?;
            return self.retrying(Retry::Metadata(md), |reader| reader.define_metadata(md));
        }
        let name = self.metadata_name()?;
        self.text.expect(b'=')?;
        self.text.expect(b'!')?;
        self.text.expect(b'{')?;
        let mut operands = Vec::new();
        while self.text.next_item(b'}', operands.is_empty())? {
            operands.push(self.node_reference()?);
        }
        self.cx.metadata.named.push((name, operands));
        Ok(())
    }

    pub(super) fn define_metadata(&mut self, md: Md) -> Result<()> {
        let data = self.node()?;
        self.cx.metadata.set(md, data);
        Ok(())
    }

    fn metadata_name(&mut self) -> Result<Str> {
        self.text.at += 1;
        let start = self.text.at;
        self.text.at +=
            self.text.rest().iter().take_while(|&&it| is_name_byte(it) || it == b'\\').count();
        let name = self.text.since(start);
        self.text.advance(0);
        if name.is_empty() { self.text.expected("a name") } else { Ok(self.intern(name)) }
    }

    /// `!kind !0`
    pub(super) fn attachment(&mut self) -> Result<(Str, Md)> {
        Ok((self.metadata_name()?, self.node_reference()?))
    }

    /// Metadata that is neither a string nor a constant.
    pub(super) fn node_reference(&mut self) -> Result<Md> {
        let is_node = self.text.peek() == b'!' && self.text.ahead(1) != b'"';
        if is_node { self.metadata() } else { self.text.expected("a metadata node") }
    }

    /// Where `!N` is in `numbered_metadata`.
    #[inline]
    fn metadata_index(&mut self) -> Result<usize> {
        let start = self.text.at;
        self.text.at += 1;
        let slot = self.metadata_slots.slot(Name::Number(self.text.number()?));
        Ok(*slot.get_or_insert_with(|| {
            self.numbered_metadata.push((self.cx.metadata.node(&[]), Some(start)));
            self.numbered_metadata.len() as u32 - 1
        }) as usize)
    }

    /// A reference, a string, a node or a typed constant.
    pub(super) fn metadata(&mut self) -> Result<Md> {
        let data = match (self.text.peek(), self.text.ahead(1)) {
            (b'!', b'0'..=b'9') => {
                let index = self.metadata_index()?;
                return Ok(self.numbered_metadata[index].0);
            }
            (b'!', b'"') => {
                self.text.at += 1;
                MdData::String(self.string()?)
            }
            (b'!', _) | (b'd', b'i') => self.nested(Self::node)?,
            _ => MdData::Value(self.typed_constant()?),
        };
        Ok(self.cx.metadata.push(data))
    }

    fn node(&mut self) -> Result<MdData> {
        let distinct = self.text.eat_word("distinct");
        self.text.expect(b'!')?;
        if !self.text.eat(b'{') {
            return self.specialized_node(distinct);
        }
        let mut operands = SmallVec::<[Option<Md>; 12]>::new();
        while self.text.next_item(b'}', operands.is_empty())? {
            operands.push(if self.text.eat_word("null") { None } else { Some(self.metadata()?) });
        }
        Ok(MdData::Node { distinct, operands: operands.as_slice().into() })
    }

    fn specialized_node(&mut self, distinct: bool) -> Result<MdData> {
        let kind = DebugKind::from_name(self.text.word());
        if self.text.peek() != b'(' {
            return self.text.expected("a metadata node");
        }
        let Some(kind) = kind.filter(|&kind| self.options.keeps(kind)) else {
            self.text.skip_argument()?;
            return Ok(MdData::Node { distinct, operands: Default::default() });
        };
        self.text.advance(1);
        let mut fields = SmallVec::<[(DebugKey, DebugField); 16]>::new();
        let mut is_first = true;
        while self.text.next_item(b')', std::mem::take(&mut is_first))? {
            let mut key = Some(DebugKey::Operand);
            if kind != DebugKind::Expression {
                key = DebugKey::from_name(self.text.word());
                self.text.expect(b':')?;
            }
            fields.extend(key.zip(self.field(key)?));
        }
        if let Some(tag) = dwarf::default_tag(kind)
            && fields.iter().all(|field| field.0 != DebugKey::Tag)
        {
            fields.insert(0, (DebugKey::Tag, DebugField::Int(tag)));
        }
        Ok(MdData::Debug(DebugNode { kind, distinct, fields: fields.as_slice().into() }))
    }

    fn field(&mut self, key: Option<DebugKey>) -> Result<Option<DebugField>> {
        let md = match self.text.peek() {
            b'!' => self.metadata()?,
            b'"' => {
                let text = self.string()?;
                self.cx.metadata.push(MdData::String(text))
            }
            b'0'..=b'9' | b'-' | b'A'..=b'Z' => return self.field_number(key).map(Some),
            _ => match self.text.peek_word() {
                "true" | "false" => return self.field_number(key).map(Some),
                _ if self.text.eat_word("null") => return Ok(None),
                _ => self.metadata()?,
            },
        };
        Ok(Some(DebugField::Md(md)))
    }

    /// Numbers and their names, joined by `|`. A name that is not known counts as zero.
    fn field_number(&mut self, key: Option<DebugKey>) -> Result<DebugField> {
        let mut value = 0;
        loop {
            value |= match self.text.peek() {
                b'0'..=b'9' => self.text.number()?,
                b'-' => {
                    self.text.at += 1;
                    self.text.number::<u64>()?.wrapping_neg()
                }
                _ => {
                    let name = self.text.word();
                    let known = key.and_then(Names::of).and_then(|names| names.value(name));
                    known.or_else(|| dwarf::ENCODINGS.value(name)).unwrap_or(0)
                }
            };
            if !self.text.eat(b'|') {
                return Ok(DebugField::Int(value));
            }
        }
    }
}
