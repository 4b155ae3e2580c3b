//! Interned constants.

use std::ops::Index;

use crate::interner::Interner;
use crate::{Func, Global, Md, Op, Type};

id!(
    /// A constant. Equal constants have equal ids.
    Const,
    "const"
);

/// A constant and its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstData {
    pub ty: Type,
    pub kind: ConstKind,
}

/// What a constant is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstKind {
    /// A float, or an integer of up to 64 bits. The bits above its width are zero.
    Bits(u64),
    /// An integer of more than 64 bits, lowest word first.
    Wide(Box<[u64]>),
    /// `zeroinitializer`, `null` or `none`; never a number.
    Null,
    Undef,
    Poison,
    /// The members of a vector, array or struct.
    Aggregate(Box<[Const]>),
    /// The address of a variable.
    Global(Global),
    /// The address of a function.
    Function(Func),
    /// A constant expression. A `getelementptr` among these is `inbounds` if `inbounds` is set.
    Expr {
        op: Op,
        inbounds: bool,
        operands: Box<[Const]>,
    },
    /// Metadata as an argument of a call.
    Metadata(Md),
}

impl Const {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
    /// `i32 0`; the next `SMALL - 1` ids are `i32 1` and so on.
    pub const ZERO: Self = Self(2);
    const SMALL: u64 = 16;
}

/// A module's constants.
#[derive(Clone, Debug)]
pub struct Constants {
    table: Interner<Const, ConstData>,
    /// Recent numbers, by their low bits: most are asked for again and again.
    recent: [Const; RECENT],
}

const RECENT: usize = 64;

impl Default for Constants {
    fn default() -> Self {
        let mut table = Interner::with_capacity(224);
        for (ty, count) in [(Type::I1, 2), (Type::I32, Const::SMALL)] {
            for bits in 0..count {
                table.intern(ConstData { ty, kind: ConstKind::Bits(bits) });
            }
        }
        Self { table, recent: [Const::FALSE; RECENT] }
    }
}

impl Constants {
    /// The id of a constant. [`crate::Context`] has shorthands that keep numbers canonical.
    pub fn intern(&mut self, ty: Type, kind: ConstKind) -> Const {
        self.table.intern(ConstData { ty, kind })
    }

    /// The number with these bits, of which those above the type's width must be zero.
    #[inline]
    pub fn number(&mut self, ty: Type, bits: u64) -> Const {
        if ty == Type::I32 && bits < Const::SMALL {
            return Const(Const::ZERO.0 + bits as u32);
        }
        let slot = (bits ^ bits >> 6) as usize % RECENT;
        let recent = &self[self.recent[slot]];
        if recent.ty != ty || !matches!(recent.kind, ConstKind::Bits(it) if it == bits) {
            self.recent[slot] = self.intern(ty, ConstKind::Bits(bits));
        }
        self.recent[slot]
    }

    /// The bits of a float, or of an integer of up to 64 bits.
    #[inline]
    pub fn bits(&self, constant: Const) -> Option<u64> {
        match self[constant].kind {
            ConstKind::Bits(bits) => Some(bits),
            _ => None,
        }
    }

    /// Every constant. Members and operands come before what holds them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Const, &ConstData)> {
        self.table.entries.iter()
    }
}

impl Index<Const> for Constants {
    type Output = ConstData;

    #[inline]
    fn index(&self, constant: Const) -> &ConstData {
        &self.table[constant]
    }
}
