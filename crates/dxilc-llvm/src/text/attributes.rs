//! Attributes and instruction flags.

use dxilc_ir::{
    Attribute, AttributeTarget, AttributeValue, InstFlags, Notes, NotesData, Str, Type,
};
use smallvec::SmallVec;

use super::{Reader, Result};
use crate::keywords::attribute_code;

/// Attributes and attachments, some of them in groups that may be defined later.
#[derive(Default)]
pub(super) struct Attributes {
    pub(super) data: NotesData,
    groups: SmallVec<[u32; 2]>,
}

/// Where attributes go; they are only skipped without one.
pub(super) type Sink<'s> = Option<&'s mut Attributes>;

impl Reader<'_> {
    pub(super) fn notes(&mut self, Attributes { mut data, groups }: Attributes) -> Result<Notes> {
        // LLVM takes a group that is not defined for an empty one.
        let group = |number| self.groups.get(number).map_or(Notes::NONE, |&notes| notes);
        if groups.len() <= 1 && data.attributes.is_empty() && data.attachments.is_empty() {
            return Ok(groups.first().map_or(Notes::NONE, group));
        }
        for group in groups.iter().map(group) {
            let attributes = &self.cx.notes(group).attributes;
            self.budget.spend(attributes.len(), self.text.origin())?;
            data.attributes.extend(attributes);
        }
        Ok(self.cx.intern_notes(data))
    }

    /// `#N = { ... }`
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        self.text.expect(b'#')?;
        let number = self.text.number()?;
        self.text.expect(b'=')?;
        self.text.expect(b'{')?;
        let mut group = Attributes::default();
        group.data.attributes.reserve(16);
        group.groups.extend(self.groups.contains_key(&number).then_some(number));
        while !self.text.eat(b'}') {
            let word = self.text.peek_word();
            self.attribute(word, AttributeTarget::Function, Some(&mut group))?;
        }
        let notes = self.notes(group)?;
        self.groups.insert(number, notes);
        Ok(())
    }

    /// Reads an attribute if one starts here, and says whether one did.
    #[inline(always)]
    fn optional_attribute(&mut self, target: AttributeTarget, sink: Sink) -> Result<bool> {
        let may_start = matches!(self.text.peek(), b'a'..=b'z' | b'"');
        if may_start { self.attribute_if_known(target, sink) } else { Ok(false) }
    }

    fn attribute_if_known(&mut self, target: AttributeTarget, sink: Sink) -> Result<bool> {
        let word = self.text.peek_word();
        let is_attribute = match word {
            "" => !self.at_label(),
            _ => attribute_code(word).is_some() && self.text.ahead(word.len()) != b':',
        };
        if is_attribute { self.attribute(word, target, sink).map(|()| true) } else { Ok(false) }
    }

    /// Whether a block's label starts here.
    pub(super) fn at_label(&self) -> bool {
        let length = match self.text.peek() {
            b'"' => (1..).find(|&at| matches!(self.text.ahead(at), b'"' | 0)).unwrap_or(0) + 1,
            _ => self.text.peek_word().len(),
        };
        self.text.ahead(length) == b':'
    }

    #[inline]
    pub(super) fn param_attributes(&mut self, index: usize, mut sink: Sink) -> Result<()> {
        while self.optional_attribute(AttributeTarget::Param(index as u32), sink.as_deref_mut())? {}
        Ok(())
    }

    /// What follows the arguments of a call or the parameters of a function.
    pub(super) fn function_attributes(&mut self, mut sink: Sink) -> Result<()> {
        loop {
            if self.text.peek() == b'#' && self.text.ahead(1).is_ascii_digit() {
                self.text.at += 1;
                let group = self.text.number()?;
                if let Some(sink) = sink.as_deref_mut() {
                    sink.groups.push(group);
                }
            } else if !self.optional_attribute(AttributeTarget::Function, sink.as_deref_mut())? {
                return Ok(());
            }
        }
    }

    /// The calling convention, the result's attributes, and the type after them.
    pub(super) fn result_type(&mut self, mut sink: Sink) -> Result<Type> {
        loop {
            if let Some(ty) = self.optional_type()? {
                return Ok(ty);
            }
            if self.optional_attribute(AttributeTarget::Result, sink.as_deref_mut())? {
                continue;
            }
            match self.text.peek_word() {
                "addrspace" => drop(self.address_space()?),
                "cc" => drop((self.text.word(), self.text.word())),
                word if word.ends_with("cc") || word.starts_with("spir_") => drop(self.text.word()),
                _ => return self.text.expected("a type"),
            }
        }
    }

    /// Reads an attribute that starts with `word`, or with a quote.
    fn attribute(&mut self, word: &str, target: AttributeTarget, sink: Sink) -> Result<()> {
        let (name, value) = if self.text.peek() == b'"' {
            let name = self.string()?;
            let value = if self.text.eat(b'=') { self.string()? } else { Str::EMPTY };
            (name, AttributeValue::Quoted(value))
        } else {
            self.text.advance(word.len());
            let value = self.attribute_value(word, sink.is_some())?;
            (if sink.is_some() { self.cx.strings.intern(word) } else { Str::EMPTY }, value)
        };
        if let Some(sink) = sink {
            sink.data.attributes.push(Attribute { target, name, value });
        }
        Ok(())
    }

    fn attribute_value(&mut self, name: &str, is_kept: bool) -> Result<AttributeValue> {
        if name.is_empty() {
            return self.text.expected("an attribute");
        }
        if self.text.eat(b'=') || (name == "align" && self.text.peek() != b'(') {
            return Ok(AttributeValue::Int(self.text.number()?));
        }
        if self.text.peek() != b'(' {
            return Ok(AttributeValue::Flag);
        }
        if let "byval" | "sret" | "byref" | "elementtype" | "inalloca" | "preallocated" = name {
            self.text.advance(1);
            let ty = self.ty()?;
            return self.text.expect(b')').map(|()| AttributeValue::Type(ty));
        }
        let argument = self.text.argument()?;
        Ok(match is_kept.then(|| argument.parse()) {
            None => AttributeValue::Flag,
            Some(Ok(number)) => AttributeValue::Int(number),
            Some(Err(_)) => AttributeValue::Other(self.cx.strings.intern(argument)),
        })
    }

    /// The flags after an opcode. Those that the IR lacks only make poison, and are dropped.
    #[inline(always)]
    pub(super) fn flags(&mut self) -> Result<InstFlags> {
        if self.may_be_flag() { self.flag_list() } else { Ok(InstFlags::empty()) }
    }

    /// False for the common types, which mostly follow.
    #[inline(always)]
    fn may_be_flag(&self) -> bool {
        match self.text.window().to_le_bytes() {
            [b'i', b'0'..=b'9', ..] | [b'f', b'l', ..] | [b'v', b'o', b'i', ..] => false,
            [first, ..] => matches!(first, b'a'..=b'i' | b'n' | b'r' | b's' | b'v' | b'w'),
        }
    }

    #[inline(never)]
    fn flag_list(&mut self) -> Result<InstFlags> {
        let mut flags = InstFlags::empty();
        // What clang puts on every float operation.
        if self.text.eat_word("reassoc nnan ninf nsz arcp afn") {
            flags = InstFlags::FAST - InstFlags::CONTRACT;
        }
        while self.may_be_flag() {
            let word = self.text.peek_word();
            flags |= match word.as_bytes() {
                b"reassoc" => InstFlags::REASSOC,
                b"nnan" => InstFlags::NO_NANS,
                b"ninf" => InstFlags::NO_INFS,
                b"nsz" => InstFlags::NO_SIGNED_ZEROS,
                b"arcp" => InstFlags::ALLOW_RECIPROCAL,
                b"contract" => InstFlags::CONTRACT,
                b"afn" => InstFlags::APPROX_FUNC,
                b"fast" => InstFlags::FAST,
                b"nuw" => InstFlags::NO_UNSIGNED_WRAP,
                b"nsw" => InstFlags::NO_SIGNED_WRAP,
                b"exact" => InstFlags::EXACT,
                b"inbounds" => InstFlags::INBOUNDS,
                b"volatile" => InstFlags::VOLATILE,
                b"disjoint" | b"nneg" | b"samesign" | b"nusw" | b"inrange" | b"atomic"
                | b"weak" => InstFlags::empty(),
                _ => break,
            };
            self.text.advance(word.len());
            if word == "inrange" {
                self.text.skip_argument()?;
            }
        }
        Ok(flags)
    }
}
