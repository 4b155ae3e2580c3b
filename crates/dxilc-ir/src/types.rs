//! Interned types.

use std::ops::Index;

use rustc_hash::FxHashMap;

use crate::Str;
use crate::interner::Interner;

id!(
    /// A type. Equal types have equal ids.
    Type,
    "type"
);

/// What a type is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeData {
    Void,
    Label,
    Metadata,
    Token,
    Half,
    Float,
    Double,
    Int(u32),
    /// Modern pointers have no pointee; DXIL's all have one.
    Pointer {
        space: u32,
        pointee: Option<Type>,
    },
    Vector {
        element: Type,
        len: u32,
    },
    Array {
        element: Type,
        len: u32,
    },
    /// A literal struct has the empty name.
    Struct {
        name: Str,
        fields: Box<[Type]>,
        packed: bool,
    },
    /// A named struct without a body.
    Opaque(Str),
    Function {
        result: Type,
        params: Box<[Type]>,
        variadic: bool,
    },
    /// A target extension type, such as `target("dx.RawBuffer", i8, 1, 0)`.
    Target {
        name: Str,
        types: Box<[Type]>,
        ints: Box<[u32]>,
    },
}

macro_rules! fixed_types {
    ($($index:literal $name:ident $data:expr,)*) => {
        impl Type {
            $(pub const $name: Self = Self($index);)*
        }

        impl Default for Types {
            fn default() -> Self {
                use TypeData::*;
                let mut table = Interner::with_capacity(112);
                $(table.intern($data);)*
                Self { table, named: FxHashMap::default() }
            }
        }
    };
}

fixed_types! {
    0 VOID Void,
    1 LABEL Label,
    2 METADATA Metadata,
    3 TOKEN Token,
    4 F16 Half,
    5 F32 Float,
    6 F64 Double,
    7 I1 Int(1),
    8 I8 Int(8),
    9 I16 Int(16),
    10 I32 Int(32),
    11 I64 Int(64),
    12 PTR Pointer { space: 0, pointee: None },
}

impl Type {
    /// Whether this is `half`, `float` or `double`.
    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }
}

/// A module's types.
#[derive(Clone, Debug)]
pub struct Types {
    table: Interner<Type, TypeData>,
    named: FxHashMap<Str, Type>,
}

impl Types {
    /// The id of a type. Named structs come from [`Self::named`] instead.
    pub fn intern(&mut self, data: TypeData) -> Type {
        self.table.intern(data)
    }

    /// The integer type of a width.
    pub fn int(&mut self, bits: u32) -> Type {
        match bits {
            1 => Type::I1,
            8 => Type::I8,
            16 => Type::I16,
            32 => Type::I32,
            64 => Type::I64,
            _ => self.intern(TypeData::Int(bits)),
        }
    }

    /// A pointer type; an opaque one without `pointee`.
    pub fn pointer(&mut self, space: u32, pointee: Option<Type>) -> Type {
        self.intern(TypeData::Pointer { space, pointee })
    }

    /// A vector type.
    pub fn vector(&mut self, element: Type, len: u32) -> Type {
        self.intern(TypeData::Vector { element, len })
    }

    /// An array type.
    pub fn array(&mut self, element: Type, len: u32) -> Type {
        self.intern(TypeData::Array { element, len })
    }

    /// A literal struct type.
    pub fn tuple(&mut self, fields: &[Type]) -> Type {
        self.intern(TypeData::Struct { name: Str::EMPTY, fields: fields.into(), packed: false })
    }

    /// A function type.
    pub fn function(&mut self, result: Type, params: &[Type]) -> Type {
        self.intern(TypeData::Function { result, params: params.into(), variadic: false })
    }

    /// The struct of this name, which is opaque until [`Self::define`] gives it a body.
    pub fn named(&mut self, name: Str) -> Type {
        *self.named.entry(name).or_insert_with(|| self.table.entries.push(TypeData::Opaque(name)))
    }

    /// A new opaque struct, for a reader that learns its name later: see [`Self::give_name`].
    pub fn unnamed(&mut self) -> Type {
        self.table.entries.push(TypeData::Opaque(Str::EMPTY))
    }

    /// Names a struct from [`Self::unnamed`]; says whether the name was free.
    pub fn give_name(&mut self, ty: Type, name: Str) -> bool {
        self.table.entries[ty] = TypeData::Opaque(name);
        self.named.insert(name, ty).is_none()
    }

    /// Gives the struct of this name its body.
    pub fn define(&mut self, name: Str, fields: &[Type], packed: bool) -> Type {
        let ty = self.named(name);
        self.table.entries[ty] = TypeData::Struct { name, fields: fields.into(), packed };
        ty
    }

    /// Every type, in the order of their ids.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Type, &TypeData)> {
        self.table.entries.iter()
    }

    /// The width of an integer type.
    #[inline]
    pub fn int_bits(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeData::Int(bits) => Some(bits),
            _ => None,
        }
    }

    /// The width of an integer or float type.
    #[inline]
    pub fn bits(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeData::Int(bits) => Some(bits),
            TypeData::Half => Some(16),
            TypeData::Float => Some(32),
            TypeData::Double => Some(64),
            _ => None,
        }
    }

    /// The element type and length of a vector; any other type is its own single lane.
    #[inline]
    pub fn lanes(&self, ty: Type) -> (Type, u32) {
        match self[ty] {
            TypeData::Vector { element, len } => (element, len),
            _ => (ty, 1),
        }
    }

    /// The type with the lanes of `shape` and the element type `element`.
    pub fn with_lanes_of(&mut self, shape: Type, element: Type) -> Type {
        match self[shape] {
            TypeData::Vector { len, .. } => self.vector(element, len),
            _ => element,
        }
    }

    /// The type of a member of a vector, array or struct, if there is one at `index`.
    pub fn member(&self, ty: Type, index: u32) -> Option<Type> {
        match self[ty] {
            TypeData::Vector { element, len } | TypeData::Array { element, len } => {
                (index < len).then_some(element)
            }
            TypeData::Struct { ref fields, .. } => fields.get(index as usize).copied(),
            _ => None,
        }
    }

    /// How many members a vector, array or struct has.
    pub fn member_count(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeData::Vector { len, .. } | TypeData::Array { len, .. } => Some(len),
            TypeData::Struct { ref fields, .. } => Some(fields.len() as u32),
            _ => None,
        }
    }

    /// The address space of a pointer type.
    #[inline]
    pub fn address_space(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeData::Pointer { space, .. } => Some(space),
            _ => None,
        }
    }

    /// What a typed pointer points to.
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match self[ty] {
            TypeData::Pointer { pointee, .. } => pointee,
            _ => None,
        }
    }

    /// The result and parameters of a function type. Any other type takes and returns nothing.
    pub fn signature(&self, ty: Type) -> (Type, &[Type]) {
        match &self[ty] {
            TypeData::Function { result, params, .. } => (*result, params),
            _ => (Type::VOID, &[]),
        }
    }

    /// The types that `ty` mentions directly.
    pub fn children(&self, ty: Type) -> impl Iterator<Item = Type> {
        let (first, rest): (_, &[Type]) = match &self[ty] {
            TypeData::Pointer { pointee, .. } => (*pointee, &[]),
            TypeData::Vector { element, .. } | TypeData::Array { element, .. } => {
                (Some(*element), &[])
            }
            TypeData::Struct { fields: types, .. } | TypeData::Target { types, .. } => {
                (None, types)
            }
            TypeData::Function { result, params, .. } => (Some(*result), params),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest.iter().copied())
    }
}

impl Index<Type> for Types {
    type Output = TypeData;

    #[inline]
    fn index(&self, ty: Type) -> &TypeData {
        &self.table[ty]
    }
}
