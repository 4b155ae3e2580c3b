//! Names, types and constants.

use std::fmt::{self, Display, Write};

use dxilc_ir::{Const, ConstKind, Func, Global, Op, Str, Type, TypeData};

use super::Printer;
use crate::keywords::is_name_byte;
use crate::typing::sign_extend;

/// Text in quotes, escaped.
pub(super) struct Quoted<T>(pub(super) T);

impl<T: AsRef<[u8]>> Display for Quoted<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_char('"')?;
        for &byte in self.0.as_ref() {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => out.write_char(byte.into())?,
                _ => write!(out, "\\{byte:02X}")?,
            }
        }
        out.write_char('"')
    }
}

/// A name, in quotes if it needs them.
pub(super) struct Name<'a>(pub(super) &'a str);

impl Display for Name<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let is_plain = self.0.bytes().all(|byte| is_name_byte(byte) && byte != b'$')
            && !self.0.starts_with(|first: char| first.is_ascii_digit());
        if is_plain { out.write_str(self.0) } else { Quoted(self.0).fmt(out) }
    }
}

impl Printer<'_> {
    pub(super) fn global_name(&mut self, global: Global) {
        self.symbol(self.cx.globals[global].name, self.unnamed_globals.get_index_of(&global));
    }

    pub(super) fn function_name(&mut self, func: Func) {
        let number = self.unnamed_functions.get_index_of(&func);
        self.symbol(self.cx.functions[func].name, number.map(|it| it + self.unnamed_globals.len()));
    }

    fn symbol(&mut self, name: Str, number: Option<usize>) {
        match number {
            Some(number) => put!(self, "@{number}"),
            None => put!(self, "@{}", Name(&self.cx.strings[name])),
        }
    }

    /// Lists the named structs within a type.
    pub(super) fn note_structs(&mut self, root: Type) {
        if self.is_typed[root] {
            return;
        }
        self.is_typed[root] = true;
        let mut stack = vec![root];
        while let Some(ty) = stack.pop() {
            if let TypeData::Struct { name, .. } | TypeData::Opaque(name) = self.cx.types[ty]
                && name != Str::EMPTY
            {
                self.structs.insert(ty);
            }
            let children: Vec<_> = self.cx.types.children(ty).collect();
            let is_new = |&child: &Type| !std::mem::replace(&mut self.is_typed[child], true);
            stack.extend(children.into_iter().rev().filter(is_new));
        }
    }

    pub(super) fn ty(&mut self, ty: Type) {
        let cx = self.cx;
        self.note_structs(ty);
        match cx.types[ty] {
            TypeData::Void => self.text("void"),
            TypeData::Label => self.text("label"),
            TypeData::Metadata => self.text("metadata"),
            TypeData::Token => self.text("token"),
            TypeData::Half => self.text("half"),
            TypeData::Float => self.text("float"),
            TypeData::Double => self.text("double"),
            TypeData::Int(bits) => put!(self, "i{bits}"),
            TypeData::Pointer { space, pointee } => {
                match pointee {
                    Some(pointee) => self.ty(pointee),
                    None => self.text("ptr"),
                }
                if space != 0 {
                    put!(self, " addrspace({space})");
                }
                self.text(if pointee.is_some() { "*" } else { "" });
            }
            TypeData::Vector { element, len } => self.sequence_type("<", len, element, ">"),
            TypeData::Array { element, len } => self.sequence_type("[", len, element, "]"),
            TypeData::Struct { name: Str::EMPTY, ref fields, packed } => {
                self.braces(packed, fields, Self::ty);
            }
            TypeData::Struct { name, .. } | TypeData::Opaque(name) => {
                put!(self, "%{}", Name(&cx.strings[name]));
            }
            TypeData::Function { result, ref params, variadic } => {
                self.ty(result);
                self.text(" (");
                self.list(params.iter().copied(), Self::ty);
                self.close_params(params.len(), variadic);
            }
            TypeData::Target { name, ref types, ref ints } => {
                put!(self, "target({}", Quoted(&cx.strings[name]));
                for &ty in types {
                    self.text(", ");
                    self.ty(ty);
                }
                ints.iter().for_each(|int| put!(self, ", {int}"));
                self.text(")");
            }
        }
    }

    pub(super) fn close_params(&mut self, count: usize, variadic: bool) {
        self.text(match (variadic, count) {
            (false, _) => ")",
            (true, 0) => "...)",
            (true, _) => ", ...)",
        });
    }

    fn sequence_type(&mut self, open: &str, len: u32, element: Type, close: &str) {
        put!(self, "{open}{len} x ");
        self.ty(element);
        self.text(close);
    }

    /// The fields of a struct type or constant.
    pub(super) fn braces<T: Copy>(&mut self, packed: bool, items: &[T], each: fn(&mut Self, T)) {
        let space = if items.is_empty() { "" } else { " " };
        put!(self, "{}{{{space}", if packed { "<" } else { "" });
        self.list(items.iter().copied(), each);
        put!(self, "{space}}}{}", if packed { ">" } else { "" });
    }

    pub(super) fn typed_constant(&mut self, constant: Const) {
        self.ty(self.cx.constants[constant].ty);
        self.text(" ");
        self.constant(constant);
    }

    pub(super) fn constant(&mut self, constant: Const) {
        let cx = self.cx;
        let ty = cx.constants[constant].ty;
        match cx.constants[constant].kind {
            ConstKind::Bits(bits) => self.number(ty, bits),
            ConstKind::Wide(ref words) => self.wide_integer(ty, words),
            ConstKind::Null => self.text(match cx.types[ty] {
                TypeData::Pointer { .. } => "null",
                TypeData::Token => "none",
                _ => "zeroinitializer",
            }),
            ConstKind::Poison if !cx.typed_pointers => self.text("poison"),
            ConstKind::Undef | ConstKind::Poison => self.text("undef"),
            ConstKind::Aggregate(ref members) => self.aggregate(ty, members),
            ConstKind::Global(global) => self.global_name(global),
            ConstKind::Function(func) => self.function_name(func),
            ConstKind::Expr { op, inbounds, ref operands } => {
                self.text(super::instruction::opcode(op));
                self.text(if inbounds { " inbounds (" } else { " (" });
                if let Op::Gep(source) = op {
                    self.ty(source);
                    self.text(", ");
                }
                self.list(operands.iter().copied(), Self::typed_constant);
                if let Op::Cast(_) = op {
                    self.text(" to ");
                    self.ty(ty);
                }
                self.text(")");
            }
            ConstKind::Metadata(md) => self.metadata(md),
        }
    }

    fn number(&mut self, ty: Type, bits: u64) {
        match ty {
            Type::I1 => put!(self, "{}", bits != 0),
            Type::F16 => put!(self, "0xH{bits:04X}"),
            Type::F32 => self.double(widen(bits as u32)),
            Type::F64 => self.double(bits),
            _ => put!(self, "{}", sign_extend(bits, self.cx.types.bits(ty).unwrap_or(64))),
        }
    }

    /// Seven digits if they are exact, else the bits.
    fn double(&mut self, bits: u64) {
        let value = f64::from_bits(bits);
        let short = format!("{value:.6e}");
        match short.split_once('e').map(|(digits, power)| (digits, power.parse::<i32>())) {
            Some((digits, Ok(power))) if short.parse() == Ok(value) => {
                put!(self, "{digits}e{power:+03}");
            }
            _ if self.cx.typed_pointers => put!(self, "0x{bits:X}"),
            _ => put!(self, "0x{bits:016X}"),
        }
    }

    fn wide_integer(&mut self, ty: Type, words: &[u64]) {
        if let (&[low, high], Some(bits @ 65..=128)) = (words, self.cx.types.bits(ty)) {
            let value = i128::from(high) << 64 | i128::from(low);
            return put!(self, "{}", value << (128 - bits) >> (128 - bits));
        }
        self.text("u0x");
        words.iter().rev().for_each(|word| put!(self, "{word:016X}"));
    }

    fn aggregate(&mut self, ty: Type, members: &[Const]) {
        let cx = self.cx;
        let is_number = |&member: &Const| cx.constants.bits(member).is_some();
        let is_splat =
            !cx.typed_pointers && members.iter().all(|it| *it == members[0] && is_number(it));
        let (open, shown, close) = match cx.types[ty] {
            TypeData::Struct { packed, .. } => {
                return self.braces(packed, members, Self::typed_constant);
            }
            TypeData::Array { element: Type::I8, .. } if members.iter().all(is_number) => {
                let bytes = members.iter().filter_map(|&it| cx.constants.bits(it));
                return put!(self, "c{}", Quoted(bytes.map(|it| it as u8).collect::<Vec<_>>()));
            }
            TypeData::Vector { len: 1.., .. } if is_splat => ("splat (", &members[..1], ")"),
            TypeData::Vector { .. } => ("<", members, ">"),
            _ => ("[", members, "]"),
        };
        self.text(open);
        self.list(shown.iter().copied(), Self::typed_constant);
        self.text(close);
    }
}

/// The bits of a `float` as those of a `double`, with a NaN's payload as it is.
fn widen(bits: u32) -> u64 {
    if f32::from_bits(bits).is_nan() {
        return u64::from(bits >> 31) << 63 | 0x7ff << 52 | u64::from(bits & 0x7f_ffff) << 29;
    }
    f64::from(f32::from_bits(bits)).to_bits()
}
