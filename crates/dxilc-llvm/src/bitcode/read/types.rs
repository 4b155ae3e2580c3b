//! The table of types.

use dxilc_ir::{Limits, Str, Type, TypeData};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::record::{self, Record, malformed};
use super::{Reader, Result};
use crate::bitcode::{block, type_record};

/// How large a type or constant is when spelled out. Records share parts; text cannot.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    depth: u32,
    size: u32,
}

impl Extent {
    pub(super) const LEAF: Self = Self { depth: 0, size: 1 };

    /// The extent of what has these parts, if it is within the limits.
    pub(super) fn of(parts: impl Iterator<Item = Self>, limits: &Limits) -> Result<Self> {
        let extent = parts.fold(Self::LEAF, |whole, part| Self {
            depth: whole.depth.max(part.depth + 1),
            size: whole.size.saturating_add(part.size),
        });
        Reader::check_limit(extent.depth as usize, limits.nesting, "nesting")?;
        Reader::check_limit(extent.size as usize, limits.object_bytes, "object_bytes")?;
        Ok(extent)
    }
}

pub(super) type TypeEntry = (Type, Extent);

/// What the records so far leave open.
#[derive(Default)]
struct Pending {
    /// The name of the next struct or target type.
    name: Str,
    /// The structs that were mentioned before their records.
    forward: FxHashMap<u64, Type>,
    /// The extents of the parts of the current record.
    parts: Vec<Extent>,
}

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn ty(&self, id: u64) -> Result<Type> {
        Ok(record::entry(&self.types, id, "type")?.0)
    }

    /// What a typed pointer points to, and in which address space.
    pub(super) fn pointer_parts(&self, ty: Type) -> Result<(Type, u32)> {
        match self.cx.types[ty] {
            TypeData::Pointer { space, pointee: Some(pointee) } => Ok((pointee, space)),
            _ => malformed("pointer"),
        }
    }

    pub(super) fn type_table(&mut self) -> Result<()> {
        let mut pending = Pending { parts: Vec::with_capacity(24), ..Pending::default() };
        self.records(block::TYPES, |reader, code, record| {
            match code {
                type_record::COUNT => {}
                type_record::NAME => pending.name = reader.text(record.0),
                _ => {
                    let ty = reader.type_record(code, record, &mut pending)?;
                    let mut extent = Extent::of(pending.parts.drain(..), &reader.options.limits)?;
                    if code == type_record::STRUCT {
                        extent = Extent::LEAF;
                    }
                    reader.spend(extent.size as usize)?;
                    reader.types.push((ty, extent));
                }
            }
            Ok(())
        })?;
        pending.forward.keys().min().map_or(Ok(()), |&id| record::unknown("struct", id))
    }

    fn type_record(
        &mut self,
        code: u32,
        mut record: Record,
        pending: &mut Pending,
    ) -> Result<Type> {
        let data = match code {
            type_record::VOID => return Ok(Type::VOID),
            type_record::LABEL => return Ok(Type::LABEL),
            type_record::METADATA => return Ok(Type::METADATA),
            type_record::TOKEN => return Ok(Type::TOKEN),
            type_record::HALF => return Ok(Type::F16),
            type_record::FLOAT => return Ok(Type::F32),
            type_record::DOUBLE => return Ok(Type::F64),
            type_record::INTEGER | type_record::BYTE => {
                let bits @ 1.. = record.next_u32()? else { return malformed("integer type") };
                Self::check_limit(bits as usize, self.options.limits.integer_bits, "integer_bits")?;
                return Ok(self.cx.types.int(bits));
            }
            type_record::OPAQUE_POINTER if !self.cx.typed_pointers => {
                TypeData::Pointer { space: record.next_u32()?, pointee: None }
            }
            type_record::POINTER => {
                let pointee = self.part(record.next()?, pending);
                return Ok(self.cx.pointer_to(pointee, record.get(0) as u32));
            }
            type_record::ARRAY | type_record::VECTOR => {
                let (len, element) = (record.next_u32()?, self.part(record.next()?, pending));
                match code {
                    type_record::ARRAY => TypeData::Array { element, len },
                    _ if record.get(0) != 0 => {
                        return record::refuse("DXIL has no scalable vectors");
                    }
                    _ => TypeData::Vector { element, len },
                }
            }
            type_record::TUPLE => {
                let packed = record.next()? != 0;
                TypeData::Struct { name: Str::EMPTY, fields: self.parts(record.0, pending), packed }
            }
            type_record::STRUCT | type_record::OPAQUE => {
                return self.named_struct(code, record, pending);
            }
            type_record::FUNCTION => {
                let (variadic, result) = (record.next()? != 0, self.part(record.next()?, pending));
                TypeData::Function { result, params: self.parts(record.0, pending), variadic }
            }
            type_record::TARGET => {
                let count = record.next()?;
                let types = self.parts(record.take(count)?, pending);
                let ints = record.0.iter().map(|&int| int as u32).collect();
                TypeData::Target { name: std::mem::take(&mut pending.name), types, ints }
            }
            _ => return record::refuse(&format!("DXIL has no type with the code {code}")),
        };
        Ok(self.cx.types.intern(data))
    }

    /// A type that is not in the table yet can only be a struct, whose name is to come.
    fn part(&mut self, id: u64, pending: &mut Pending) -> Type {
        let known = usize::try_from(id).ok().and_then(|index| self.types.get(index).copied());
        let (ty, extent) = known.unwrap_or_else(|| {
            (*pending.forward.entry(id).or_insert_with(|| self.cx.types.unnamed()), Extent::LEAF)
        });
        pending.parts.push(extent);
        ty
    }

    fn parts(&mut self, ids: &[u64], pending: &mut Pending) -> Box<[Type]> {
        ids.iter().map(|&id| self.part(id, pending)).collect()
    }

    fn named_struct(
        &mut self,
        code: u32,
        mut record: Record,
        pending: &mut Pending,
    ) -> Result<Type> {
        let packed = record.next()? != 0;
        let fields: SmallVec<[Type; 8]> =
            record.0.iter().map(|&id| self.part(id, pending)).collect();
        let id = self.types.len();
        let ty = pending.forward.remove(&(id as u64)).unwrap_or_else(|| self.cx.types.unnamed());
        let mut name = std::mem::take(&mut pending.name);
        if name == Str::EMPTY {
            name = self.cx.strings.intern(&id.to_string());
        }
        if !self.cx.types.give_name(ty, name) {
            return record::refuse("two structs have the same name");
        }
        Ok(if code == type_record::STRUCT {
            self.cx.types.define(name, &fields, packed)
        } else {
            ty
        })
    }
}
