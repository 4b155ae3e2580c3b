//! The table of types.

use dxilc_ir::{Error, Result, Str, Type, TypeData};

use super::Writer;
use crate::bitcode::{block, type_record};
use crate::bitstream::Field::{Array, Fixed, Literal};

impl Writer<'_> {
    pub(super) fn types(&mut self) -> Result<()> {
        self.out.enter(block::TYPES, 4);
        let names = self.define_text(type_record::NAME, false);
        let [function, named] = [type_record::FUNCTION, type_record::STRUCT]
            .map(|code| self.out.define(&[Literal(code.into()), Fixed(1), Array, self.type_field]));
        self.out.record(type_record::COUNT, &[self.ids.types.len() as u64]);
        for &ty in &self.ids.types {
            if let TypeData::Struct { name, .. } | TypeData::Opaque(name) = self.cx.types[ty]
                && name != Str::EMPTY
            {
                self.emit_text(&names, &[], name);
            }
            match self.type_record(ty)? {
                type_record::FUNCTION => self.emit_abbreviated(&function),
                type_record::STRUCT => self.emit_abbreviated(&named),
                code => self.emit(code),
            }
        }
        self.out.leave();
        Ok(())
    }

    /// Fills the record; returns its code.
    fn type_record(&mut self, ty: Type) -> Result<u32> {
        let (code, first, last) = match self.cx.types[ty] {
            TypeData::Void => (type_record::VOID, None, None),
            TypeData::Label => (type_record::LABEL, None, None),
            TypeData::Metadata => (type_record::METADATA, None, None),
            TypeData::Half => (type_record::HALF, None, None),
            TypeData::Float => (type_record::FLOAT, None, None),
            TypeData::Double => (type_record::DOUBLE, None, None),
            TypeData::Int(bits) => (type_record::INTEGER, Some(bits), None),
            TypeData::Pointer { space, pointee: Some(_) } => {
                (type_record::POINTER, None, Some(space))
            }
            TypeData::Vector { len, .. } => (type_record::VECTOR, Some(len), None),
            TypeData::Array { len, .. } => (type_record::ARRAY, Some(len), None),
            TypeData::Struct { name: Str::EMPTY, packed, .. } => {
                (type_record::TUPLE, Some(packed.into()), None)
            }
            TypeData::Struct { packed, .. } => (type_record::STRUCT, Some(packed.into()), None),
            TypeData::Opaque(_) => (type_record::OPAQUE, Some(0), None),
            TypeData::Function { variadic, .. } => {
                (type_record::FUNCTION, Some(variadic.into()), None)
            }
            TypeData::Pointer { .. } | TypeData::Token | TypeData::Target { .. } => {
                let name = crate::print::type_name(self.module, ty);
                return Err(Error::unlocated(format!("DXIL has no type `{name}`")));
            }
        };
        let parts = self.cx.types.children(ty).map(|part| self.ids.ty(part));
        self.record
            .extend(first.map(u64::from).into_iter().chain(parts).chain(last.map(u64::from)));
        Ok(code)
    }
}
