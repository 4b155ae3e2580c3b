//! The table of types.

use dxilc_ir::{Error, Result, Str, Type, TypeData};
use rustc_hash::FxHashSet;

use super::Writer;
use crate::bitcode::{block, type_record};
use crate::bitstream::Field::{Array, Fixed, Literal};

impl Writer<'_> {
    pub(super) fn types(&mut self) -> Result<()> {
        self.out.enter(block::TYPES, 4);
        let names = self.define_text(type_record::NAME, false);
        let [function, named] = [type_record::FUNCTION, type_record::STRUCT]
            .map(|code| self.out.define(&[Literal(code.into()), Fixed(1), Array, self.type_field]));
        let addresses = self.unlisted_addresses();
        self.out.record(type_record::COUNT, &[(self.ids.types.len() + addresses.len()) as u64]);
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
        addresses.iter().for_each(|pointer| self.out.record(type_record::POINTER, pointer));
        self.out.leave();
        Ok(())
    }

    /// The pointee and the address space of each symbol whose address has no type in the table.
    /// LLVM lists them all, and vkd3d-shader refuses a module without them.
    fn unlisted_addresses(&self) -> Vec<[u64; 2]> {
        let (cx, ids) = (self.cx, self.ids);
        let record = |(pointee, space): (Type, u32)| [ids.ty(pointee), space.into()];
        let listed = ids.types.iter().filter_map(|&ty| match cx.types[ty] {
            TypeData::Pointer { space, pointee } => Some(record((pointee?, space))),
            _ => None,
        });
        let mut listed: FxHashSet<_> = listed.collect();
        let variables = cx.globals.values().filter(|it| !it.removed).map(|it| (it.ty, it.space));
        let functions = cx.functions.values().filter(|it| !it.removed).map(|it| (it.ty, 0));
        variables.chain(functions).map(record).filter(|&it| listed.insert(it)).collect()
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
