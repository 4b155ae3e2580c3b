//! Values seen as bits: cut into pieces, and joined from them.

use dxilc_ir::{BinaryOp, CastOp, ConstKind, Op, Type, Value};
use dxilc_spec::DxOp;

use super::Editor;

/// The low `width` bits, of at most 64.
pub(crate) fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width.clamp(1, 64))
}

/// The signed number in the low `width` bits.
pub(crate) fn sign_extend(bits: u64, width: u32) -> i64 {
    let unused = 64 - width.clamp(1, 64);
    (bits << unused) as i64 >> unused
}

impl Editor<'_> {
    /// The width of a scalar. Pointers and handles count as words.
    pub(crate) fn bit_size(&self, ty: Type) -> u32 {
        self.cx.types.bits(ty).unwrap_or(32)
    }

    /// A scalar's bits as an integer.
    pub(crate) fn as_int(&mut self, value: Value) -> Value {
        let ty = self.cx.types.int(self.bit_size(self.ty(value)));
        self.bitcast(value, ty)
    }

    /// The scalar of type `ty` whose bits are the low bits of an integer.
    pub(crate) fn int_as(&mut self, value: Value, ty: Type) -> Value {
        let int = self.cx.types.int(self.bit_size(ty));
        build!(self, (bitcast (resize value int) ty))
    }

    /// The bits of `value` from `start` on, as a `ty`. Those past its end are zero.
    pub(crate) fn slice(&mut self, value: Value, start: u32, ty: Type) -> Value {
        if self.ty(value) == ty && start == 0 {
            return value;
        }
        let width = self.bit_size(ty);
        let (value, start) = self.joined_piece(value, start, width).unwrap_or((value, start));
        let from = self.ty(value);
        if self.is_poison(value) && start + width <= self.bit_size(from) {
            return self.poison(ty);
        }
        if start >= self.bit_size(from) {
            return self.int_as(Value::ZERO, ty);
        }
        if let Some(constant) = value.as_const().filter(|_| width <= 64)
            && let ConstKind::Wide(words) = &self.cx.constants[constant].kind
        {
            let two = words[start as usize / 64..].iter().take(2).rev();
            let both = two.fold(0, |high, &low| high << 64 | u128::from(low));
            return self.int(ty, (both >> (start % 64)) as u64);
        }
        // Going through words spares the shader the need for 64-bit integers.
        if from == Type::F64 && start % 32 + width <= 32 {
            let words = self.op(DxOp::SplitDouble, &[value]);
            let word = self.field(words, start / 32);
            return self.slice(word, start % 32, ty);
        }
        build!(self, (int_as (lshr (as_int value) start) ty))
    }

    /// The piece of a [`Self::join`] that holds these bits, and where they start in it.
    /// This finds a pointer or a handle again that was copied as part of an integer.
    fn joined_piece(&self, whole: Value, start: u32, width: u32) -> Option<(Value, u32)> {
        let total = self.width(self.ty(whole));
        let field = (total <= 64 && start + width <= total).then(|| mask(width) << start)?;
        let side = match self.definition(whole)? {
            (Op::Binary(BinaryOp::Or), &[a, b]) if self.possible_bits(b) & field == 0 => a,
            (Op::Binary(BinaryOp::Or), &[a, b]) if self.possible_bits(a) & field == 0 => b,
            _ => whole,
        };
        let (side, position) = self.with_constant(BinaryOp::Shl, side).unwrap_or((side, 0));
        let (Op::Cast(CastOp::ZExt), &[piece]) = self.definition(side)? else { return None };
        Some((piece, u64::from(start).checked_sub(position)? as u32))
    }

    /// The scalar of type `ty` that has each piece at its bit position, and zero elsewhere.
    pub(crate) fn join(&mut self, pieces: &[(u32, Value)], ty: Type) -> Value {
        let width = self.bit_size(ty);
        let is_word = |ed: &Self, value| ed.bit_size(ed.ty(value)) == 32;
        match *pieces {
            _ if pieces.iter().all(|piece| self.is_poison(piece.1)) => return self.poison(ty),
            [(0, only)] => return self.slice(only, 0, ty),
            [(0, low), (32, high)] if ty == Type::F64 && is_word(self, low) => {
                let words = [self.slice(low, 0, Type::I32), self.slice(high, 0, Type::I32)];
                return self.dx(DxOp::MakeDouble, ty, &words);
            }
            _ => {}
        }
        let int = self.cx.types.int(width);
        let mut whole = self.int(int, 0);
        for &(start, piece) in pieces.iter().filter(|piece| piece.0 < width) {
            whole = build!(self, (or whole (shl (resize (as_int piece) int) start)));
        }
        self.bitcast(whole, ty)
    }

    /// The bits from `start` on of a row of scalars that each take `stride` bits, as a `ty`.
    pub(crate) fn slice_row(&mut self, row: &[Value], stride: u32, start: u32, ty: Type) -> Value {
        let end = start + self.bit_size(ty);
        let mut pieces = Vec::new();
        for (index, &part) in (0..end.div_ceil(stride)).zip(row).skip((start / stride) as usize) {
            let (from, to) = (start.max(index * stride), end.min((index + 1) * stride));
            let piece = match to - from {
                width if width == end - start => ty,
                width => self.cx.types.int(width),
            };
            pieces.push((from - start, self.slice(part, from - index * stride, piece)));
        }
        self.join(&pieces, ty)
    }
}
