//! Attributes: groups, which each describe one target, and lists of groups.

use dxilc_ir::{Attribute, AttributeTarget, AttributeValue, Notes, NotesData, Str};

use super::record::{self, Record, malformed};
use super::{Reader, Result};
use crate::bitcode::{FUNCTION_TARGET, attribute_form, attribute_record, block};
use crate::keywords::attribute_name;

impl Reader<'_> {
    pub(super) fn attribute_group_table(&mut self) -> Result<()> {
        self.records(block::ATTRIBUTE_GROUPS, |reader, code, mut record| {
            if code != attribute_record::GROUP {
                return malformed("attribute group");
            }
            let id = record.next()?;
            let target = match record.next()? {
                0 => AttributeTarget::Result,
                FUNCTION_TARGET => AttributeTarget::Function,
                number => AttributeTarget::Param((number - 1) as u32),
            };
            let mut group = Vec::new();
            while !record.is_empty() {
                let attribute = reader.attribute(&mut record)?;
                group.extend(attribute.map(|(name, value)| Attribute { target, name, value }));
            }
            reader.attribute_groups.insert(id, group);
            Ok(())
        })
    }

    /// Reads one attribute. Those that only inform LLVM's own optimizer may be dropped.
    fn attribute(&mut self, record: &mut Record) -> Result<Option<(Str, AttributeValue)>> {
        let form = record.next()?;
        if let attribute_form::KEY | attribute_form::KEY_AND_VALUE = form {
            let name = self.terminated_text(record)?;
            let has_value = form == attribute_form::KEY_AND_VALUE;
            let value = if has_value { self.terminated_text(record)? } else { Str::EMPTY };
            return Ok(Some((name, AttributeValue::Quoted(value))));
        }
        let code = record.next()?;
        let name = attribute_name(code);
        if self.cx.typed_pointers && (name.is_none() || code > crate::keywords::LAST_DXIL_ATTRIBUTE)
        {
            return record::unknown("attribute", code);
        }
        let value = match form {
            attribute_form::FLAG | attribute_form::NO_TYPE => Some(AttributeValue::Flag),
            attribute_form::INT => self.integer_attribute(name.unwrap_or(""), record.next()?),
            attribute_form::TYPE => Some(AttributeValue::Type(self.ty(record.next()?)?)),
            attribute_form::RANGE => skip_ranges(record, 1).map(|()| None)?,
            attribute_form::RANGES => {
                let count = record.next()?;
                skip_ranges(record, count).map(|()| None)?
            }
            _ => return malformed("attribute"),
        };
        Ok(name.zip(value).map(|(name, value)| (self.cx.strings.intern(name), value)))
    }

    fn integer_attribute(&mut self, name: &str, value: u64) -> Option<AttributeValue> {
        let text = match name {
            "align"
            | "alignstack"
            | "dereferenceable"
            | "dereferenceable_or_null"
            | "nofpclass" => {
                return Some(AttributeValue::Int(value));
            }
            "captures" if value == 0 => "none".to_owned(),
            "memory" => describe_memory(value),
            _ => return None,
        };
        Some(AttributeValue::Other(self.cx.strings.intern(&text)))
    }

    fn terminated_text(&mut self, record: &mut Record) -> Result<Str> {
        let len = record.0.iter().take_while(|&&byte| byte != 0).count();
        let text = record.take(len as u64 + 1)?;
        Ok(self.text(&text[..len]))
    }

    pub(super) fn attribute_list_table(&mut self) -> Result<()> {
        self.records(block::ATTRIBUTE_LISTS, |reader, code, record| {
            if code != attribute_record::LIST {
                return malformed("attribute list");
            }
            let mut data = NotesData::default();
            for id in record.0 {
                let group = reader.attribute_groups.get(id).map_or(&[][..], Vec::as_slice);
                data.attributes.extend(group);
                reader.spend(group.len())?;
            }
            let notes = reader.cx.intern_notes(data);
            reader.attribute_lists.push(notes);
            Ok(())
        })
    }

    /// The attributes that a function's or a call's record names.
    #[inline]
    pub(super) fn attribute_list(&self, number: u64) -> Result<Notes> {
        let find = |id| record::entry(&self.attribute_lists, id, "attribute list");
        number.checked_sub(1).map_or(Ok(Notes::NONE), find)
    }
}

fn skip_ranges(record: &mut Record, count: u64) -> Result<()> {
    let is_wide = record.next()? > 64;
    for _ in 0..count {
        let lengths = if is_wide { record.next()? } else { 2 };
        record.take((lengths >> 32) + (lengths & u64::from(u32::MAX)))?;
    }
    Ok(())
}

/// The argument of `memory(...)`. Each kind of memory has two bits; the fourth is all the rest.
fn describe_memory(effects: u64) -> String {
    let access =
        |kind: usize| ["none", "read", "write", "readwrite"][(effects >> (2 * kind)) as usize & 3];
    let kinds = ["argmem", "inaccessiblemem", "errnomem"].into_iter().enumerate();
    let exceptions = kinds.filter(|&(kind, _)| access(kind) != access(3));
    let mut parts: Vec<_> =
        exceptions.map(|(kind, name)| format!("{name}: {}", access(kind))).collect();
    if parts.is_empty() || access(3) != "none" {
        parts.insert(0, access(3).to_owned());
    }
    parts.join(", ")
}
