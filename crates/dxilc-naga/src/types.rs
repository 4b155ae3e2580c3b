//! naga's types as the IR's.
//!
//! A matrix is an array of its columns. Types have no padding: WGSL's layouts show only in buffers,
//! which are addressed in bytes. In memory and inside aggregates a `bool` is an `i32`, as clang has
//! it: that is its *stored* form.

use dxilc_ir::{Context, Error, Limits, Origin, Result, Type};
use naga::proc::{IndexableLength, TypeResolution};
use naga::{ArraySize, Handle, Scalar, ScalarKind, TypeInner};
use smallvec::SmallVec;

use crate::resources::handle_type;
use crate::{origin, unsupported};

/// A value with an array of more scalars than this is large. No input or output has one.
const LARGE_ARRAY: u32 = 32;
/// An array of more scalars than this is copied by a loop.
const LOOPED_ARRAY: u32 = 256;

/// The scalars of a type.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contents {
    pub(crate) count: u32,
    /// Their type, if they all have the same one.
    pub(crate) only: Option<Type>,
    /// The scalars in the code of a copy, where a loop counts once.
    pub(crate) copied: u32,
    /// The scalars of the largest array.
    in_array: u32,
    depth: usize,
}

impl Contents {
    /// Whether values are kept in memory alone.
    pub(crate) fn is_large(self) -> bool {
        self.in_array > LARGE_ARRAY
    }

    pub(crate) fn is_copied_by_loop(self) -> bool {
        self.in_array > LOOPED_ARRAY
    }
}

pub(crate) struct TypeTable<'m> {
    module: &'m naga::Module,
    contents: Vec<Contents>,
    converted: Vec<Option<Type>>,
    uses_16_bits: bool,
    /// Whether a function can take a pointer to a `bool`.
    points_to_bools: bool,
}

impl<'m> TypeTable<'m> {
    /// Measures every type, which bounds all later recursion over them.
    pub(crate) fn new(module: &'m naga::Module, limits: &Limits) -> Result<Self> {
        let count = module.types.len();
        let (contents, converted) = (Vec::with_capacity(count), vec![None; count]);
        let mut table =
            Self { module, contents, converted, uses_16_bits: false, points_to_bools: false };
        for (handle, ty) in module.types.iter() {
            let contents = table.contents(&ty.inner);
            let place = origin(module.types.get_span(handle));
            if let TypeInner::Array { size, .. } | TypeInner::BindingArray { size, .. } = ty.inner {
                size.resolve(module.to_ctx())
                    .map_err(|error| Error::new(place, error.to_string()))?;
            }
            Limits::check(contents.depth, limits.nesting, "nesting", place)?;
            table.contents.push(contents);
            let pointee = ty.inner.pointer_base_type();
            table.points_to_bools |= pointee
                .is_some_and(|it| *it.inner_with(&module.types) == TypeInner::Scalar(Scalar::BOOL));
        }
        Ok(table)
    }

    pub(crate) fn contents(&self, inner: &TypeInner) -> Contents {
        let flat = |count, scalar| {
            let stored = if scalar == Scalar::BOOL { Type::I32 } else { scalar_type(scalar) };
            Contents { count, only: Some(stored), copied: count, in_array: 0, depth: 0 }
        };
        match *inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => flat(1, scalar),
            TypeInner::Vector { size, scalar } => flat(size.into(), scalar),
            TypeInner::Matrix { columns, rows, scalar } => {
                flat(columns as u32 * rows as u32, scalar)
            }
            TypeInner::Array { base, size, .. } => {
                let Contents { count, only, copied, depth, .. } = self.contents[base.index()];
                let count = count.saturating_mul(fixed_length(self.module, size).unwrap_or(0));
                let copied = if count > LOOPED_ARRAY { copied } else { count };
                Contents { count, only, copied, in_array: count, depth: depth + 1 }
            }
            TypeInner::Struct { ref members, .. } => {
                let parts = members.iter().map(|member| self.contents[member.ty.index()]);
                let all = parts.reduce(|all, part| Contents {
                    count: all.count.saturating_add(part.count),
                    only: all.only.filter(|_| all.only == part.only),
                    copied: all.copied.saturating_add(part.copied),
                    in_array: all.in_array.max(part.in_array),
                    depth: all.depth.max(part.depth),
                });
                all.map(|all| Contents { depth: all.depth + 1, ..all }).unwrap_or_default()
            }
            _ => Contents::default(),
        }
    }

    pub(crate) fn is_large(&self, handle: Handle<naga::Type>) -> bool {
        self.contents[handle.index()].is_large()
    }

    /// Whether a 16-bit type has been converted.
    pub(crate) fn uses_16_bits(&self) -> bool {
        self.uses_16_bits
    }

    pub(crate) fn scalar(&mut self, scalar: Scalar) -> Type {
        self.uses_16_bits |= scalar.width == 2;
        scalar_type(scalar)
    }

    /// The type of values.
    pub(crate) fn value(&mut self, cx: &mut Context, handle: Handle<naga::Type>) -> Result<Type> {
        if let Some(ty) = self.converted[handle.index()] {
            return Ok(ty);
        }
        let place = origin(self.module.types.get_span(handle));
        let ty = self.convert(cx, &self.module.types[handle].inner, place)?;
        self.converted[handle.index()] = Some(ty);
        Ok(ty)
    }

    /// The type of variables and members.
    pub(crate) fn stored(&mut self, cx: &mut Context, handle: Handle<naga::Type>) -> Result<Type> {
        self.value(cx, handle).map(|ty| stored_type(cx, ty))
    }

    /// The type of a local variable. A lone `bool`, which `&&` and `||` make, stays an `i1` unless
    /// another function could get its address.
    pub(crate) fn local(&mut self, cx: &mut Context, handle: Handle<naga::Type>) -> Result<Type> {
        let ty = self.value(cx, handle)?;
        Ok(if ty == Type::I1 && !self.points_to_bools { ty } else { stored_type(cx, ty) })
    }

    /// The type of values, for a type that may have no handle.
    pub(crate) fn resolve(&mut self, cx: &mut Context, ty: &TypeResolution) -> Result<Type> {
        match ty {
            TypeResolution::Handle(handle) => self.value(cx, *handle),
            TypeResolution::Value(inner) => self.convert(cx, inner, Origin::default()),
        }
    }

    fn convert(&mut self, cx: &mut Context, inner: &TypeInner, place: Origin) -> Result<Type> {
        Ok(match *inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => self.scalar(scalar),
            TypeInner::Vector { size, scalar } => cx.types.vector(self.scalar(scalar), size.into()),
            TypeInner::Matrix { columns, rows, scalar } => {
                let column = cx.types.vector(self.scalar(scalar), rows.into());
                cx.types.array(column, columns.into())
            }
            TypeInner::Array { base, size, .. } => {
                let element = self.stored(cx, base)?;
                cx.types.array(element, fixed_length(self.module, size).unwrap_or(0))
            }
            TypeInner::Struct { ref members, .. } => {
                let fields = members.iter().map(|member| self.stored(cx, member.ty));
                let fields = fields.collect::<Result<SmallVec<[Type; 8]>>>()?;
                cx.types.tuple(&fields)
            }
            TypeInner::Pointer { .. } | TypeInner::ValuePointer { .. } => Type::PTR,
            TypeInner::Image { .. } | TypeInner::Sampler { .. } => handle_type(cx, inner, place)?,
            TypeInner::BindingArray { .. } => {
                return Err(Error::new(place, "a binding array can only be indexed"));
            }
            TypeInner::CooperativeMatrix { .. } => {
                return Err(unsupported(place, "cooperative matrices"));
            }
            TypeInner::AccelerationStructure { .. }
            | TypeInner::RayQuery { .. }
            | TypeInner::HitObject => {
                return Err(unsupported(place, "ray queries"));
            }
        })
    }
}

pub(crate) fn scalar_type(scalar: Scalar) -> Type {
    match (scalar.kind, scalar.width) {
        (ScalarKind::Bool, _) => Type::I1,
        (ScalarKind::Float, 2) => Type::F16,
        (ScalarKind::Float, 4) => Type::F32,
        (ScalarKind::Float | ScalarKind::AbstractFloat, _) => Type::F64,
        (_, 2) => Type::I16,
        (_, 4) => Type::I32,
        _ => Type::I64,
    }
}

/// The stored form of a type of values.
pub(crate) fn stored_type(cx: &mut Context, ty: Type) -> Type {
    if cx.types.lanes(ty).0 == Type::I1 { cx.types.with_lanes_of(ty, Type::I32) } else { ty }
}

/// The length of an array, unless it is known only at run time.
pub(crate) fn fixed_length(module: &naga::Module, size: ArraySize) -> Option<u32> {
    match size.resolve(module.to_ctx()) {
        Ok(IndexableLength::Known(length)) => Some(length),
        _ => None,
    }
}
