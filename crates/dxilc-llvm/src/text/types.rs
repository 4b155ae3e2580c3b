//! Types.

use dxilc_ir::{Str, Type, TypeData};
use smallvec::SmallVec;

use super::cursor::{Name, error_at};
use super::{Reader, Result};
use crate::keywords::byte_set;

type TypeList = SmallVec<[Type; 8]>;

impl<'a> Reader<'a> {
    #[inline(always)]
    pub(super) fn ty(&mut self) -> Result<Type> {
        match self.optional_type()? {
            Some(ty) => Ok(ty),
            None => self.text.expected("a type"),
        }
    }

    /// A type, unless what stands here is something else.
    #[inline(always)]
    pub(super) fn optional_type(&mut self) -> Result<Option<Type>> {
        // The commonest types, where what follows cannot be more of the type.
        static ENDS: [bool; 256] = byte_set(b"%@-0123456789");
        let (ty, length) = match self.text.window().to_le_bytes() {
            [b'i', b'3', b'2', b' ', next, ..] if ENDS[usize::from(next)] => (Type::I32, 4),
            [b'p', b't', b'r', b' ', b'%' | b'@', ..] if !self.cx.typed_pointers => (Type::PTR, 4),
            [b'f', b'l', b'o', b'a', b't', b' ', next, _] if ENDS[usize::from(next)] => {
                (Type::F32, 6)
            }
            _ => return self.any_type(),
        };
        self.text.at += length;
        Ok(Some(ty))
    }

    #[inline(never)]
    fn any_type(&mut self) -> Result<Option<Type>> {
        let text = &mut self.text;
        let ty = match text.peek() {
            b'i' if text.eat_word("i32") => Type::I32,
            b'f' if text.eat_word("float") => Type::F32,
            b'p' if text.eat_word("ptr") => return self.opaque_pointer().map(Some),
            b'v' if text.eat_word("void") => Type::VOID,
            b'l' if text.eat_word("label") => Type::LABEL,
            b'h' if text.eat_word("half") => Type::F16,
            b'd' if text.eat_word("double") => Type::F64,
            b'm' if text.eat_word("metadata") => Type::METADATA,
            b't' if text.eat_word("token") => Type::TOKEN,
            b't' if text.rest().starts_with(b"target") => self.bracketed_type(Self::target_type)?,
            // A byte type holds what the integer of its width does.
            b'i' | b'b' if text.ahead(1).is_ascii_digit() => self.integer_type()?,
            b'<' | b'[' | b'{' => self.bracketed_type(Self::aggregate_type)?,
            b'%' if text.ahead(1) == b'"' => self.bracketed_type(Self::named_struct)?,
            b'%' => self.named_struct()?,
            b'b' | b'f' | b'p' | b'x' => match text.peek_word() {
                name @ ("bfloat" | "fp128" | "ppc_fp128" | "x86_fp80" | "x86_amx") => {
                    return text.error(format!("DXIL has no type `{name}`"));
                }
                _ => return Ok(None),
            },
            _ => return Ok(None),
        };
        if matches!(self.text.peek(), b'*' | b'(') || self.text.rest().starts_with(b"addrspace") {
            return self.type_suffixes(ty).map(Some);
        }
        Ok(Some(ty))
    }

    #[inline]
    fn bracketed_type(&mut self, read: fn(&mut Self) -> Result<Type>) -> Result<Type> {
        if let Some(ty) = self.spellings.eat(&mut self.text) {
            return Ok(ty);
        }
        let start = self.text.at;
        let ty = self.nested(read)?;
        self.spellings.remember(&self.text, start, ty);
        Ok(ty)
    }

    fn integer_type(&mut self) -> Result<Type> {
        let start = self.text.at;
        self.text.at += 1;
        let bits: u32 = self.text.number()?;
        if bits == 0 {
            return error_at(start, "an integer needs at least one bit");
        }
        self.check_limit(bits as usize, self.options.limits.integer_bits, "integer_bits")?;
        Ok(self.cx.types.int(bits))
    }

    #[inline]
    fn opaque_pointer(&mut self) -> Result<Type> {
        if self.cx.typed_pointers {
            self.trusts_triple = false;
            return self.text.expected("a typed pointer");
        }
        let ty = match self.address_space()? {
            0 => Type::PTR,
            space => self.cx.types.pointer(space, None),
        };
        if self.text.peek() == b'(' { self.type_suffixes(ty) } else { Ok(ty) }
    }

    /// The number in `addrspace(N)`, or zero if that is absent.
    #[inline]
    pub(super) fn address_space(&mut self) -> Result<u32> {
        if !self.text.eat_word("addrspace") {
            return Ok(0);
        }
        self.text.expect(b'(')?;
        let space = self.text.number()?;
        self.text.expect(b')')?;
        Ok(space)
    }

    /// What makes `ty` into a typed pointer or a function's result.
    fn type_suffixes(&mut self, mut ty: Type) -> Result<Type> {
        for depth in self.depth.. {
            self.check_limit(depth, self.options.limits.nesting, "nesting")?;
            let start = self.text.at;
            let space = self.address_space()?;
            if self.text.eat(b'*') {
                ty = self.cx.pointer_to(ty, space);
            } else if self.text.at == start && self.text.eat(b'(') {
                ty = self.nested(|reader| reader.function_type(ty))?;
            } else {
                self.text.at = start;
                break;
            }
        }
        Ok(ty)
    }

    fn function_type(&mut self, result: Type) -> Result<Type> {
        let (mut params, mut variadic) = (TypeList::new(), false);
        while self.text.next_item(b')', params.is_empty() && !variadic)? {
            variadic = self.text.eat_word("...");
            if !variadic {
                params.push(self.ty()?);
            }
        }
        let params = params.as_slice().into();
        Ok(self.cx.types.intern(TypeData::Function { result, params, variadic }))
    }

    fn aggregate_type(&mut self) -> Result<Type> {
        if let Some((fields, packed)) = self.struct_body()? {
            let fields = fields.as_slice().into();
            return Ok(self.cx.types.intern(TypeData::Struct { name: Str::EMPTY, fields, packed }));
        }
        let is_vector = self.text.peek() == b'<';
        self.text.advance(1);
        let len = self.text.number()?;
        self.text.expect_word("x")?;
        let element = self.ty()?;
        self.text.expect(if is_vector { b'>' } else { b']' })?;
        let types = &mut self.cx.types;
        Ok(if is_vector { types.vector(element, len) } else { types.array(element, len) })
    }

    /// Moves past `{` or `<{`, if either is here; says whether the struct is packed.
    pub(super) fn open_struct(&mut self) -> Option<bool> {
        let start = self.text.at;
        let packed = self.text.eat(b'<');
        if self.text.eat(b'{') {
            return Some(packed);
        }
        self.text.at = start;
        None
    }

    fn struct_body(&mut self) -> Result<Option<(TypeList, bool)>> {
        let Some(packed) = self.open_struct() else { return Ok(None) };
        let mut fields = TypeList::new();
        while self.text.next_item(b'}', fields.is_empty())? {
            fields.push(self.ty()?);
        }
        if packed {
            self.text.expect(b'>')?;
        }
        Ok(Some((fields, packed)))
    }

    fn target_type(&mut self) -> Result<Type> {
        self.text.expect_word("target")?;
        self.text.expect(b'(')?;
        let name = self.string()?;
        let (mut types, mut ints) = (TypeList::new(), SmallVec::<[u32; 8]>::new());
        while self.text.next_item(b')', false)? {
            if self.text.peek().is_ascii_digit() {
                ints.push(self.text.number()?);
            } else {
                types.push(self.ty()?);
            }
        }
        let (types, ints) = (types.as_slice().into(), ints.as_slice().into());
        Ok(self.cx.types.intern(TypeData::Target { name, types, ints }))
    }

    fn struct_name(&mut self, name: Name<'a>) -> Str {
        match name {
            Name::Text(text) if !text.is_empty() => self.intern(text),
            Name::Text(_) => self.intern("."),
            Name::Number(number) => self.intern(&number.to_string()),
        }
    }

    fn named_struct(&mut self) -> Result<Type> {
        let start = self.text.at;
        let name = self.text.name()?;
        if let Some(ty) = *self.structs.slot(name) {
            return Ok(ty);
        }
        let interned = self.struct_name(name);
        let ty = self.cx.types.named(interned);
        *self.structs.slot(name) = Some(ty);
        self.undefined_structs.insert(ty, start);
        Ok(ty)
    }

    /// `%name = type ...`
    pub(super) fn struct_definition(&mut self) -> Result<()> {
        let start = self.text.at;
        let ty = self.named_struct()?;
        let (&TypeData::Opaque(name), Some(_)) =
            (&self.cx.types[ty], self.undefined_structs.remove(&ty))
        else {
            return error_at(start, "this type is defined twice");
        };
        self.text.expect(b'=')?;
        self.text.expect_word("type")?;
        if let Some((fields, packed)) = self.struct_body()? {
            self.cx.types.define(name, &fields, packed);
        } else if !self.text.eat_word("opaque") {
            return self.text.expected("a struct's fields");
        }
        Ok(())
    }
}
