//! Which bits of an integer can be set.

use dxilc_ir::{BinaryOp, CastOp, Op, Value};
use dxilc_spec::DxOp;

use crate::edit::{Editor, mask};

const DEPTH: u32 = 4;

/// Every bit up to the highest one that is set.
fn smear(bits: u64) -> u64 {
    u64::MAX.checked_shr(bits.leading_zeros()).unwrap_or(0)
}

fn from_bit(position: u32) -> u64 {
    u64::MAX.checked_shl(position).unwrap_or(0)
}

impl Editor<'_> {
    /// The bits that may be set in an integer of up to 64 bits.
    pub(crate) fn possible_bits(&self, value: Value) -> u64 {
        self.possible_bits_within(value, DEPTH)
    }

    fn possible_bits_within(&self, value: Value, depth: u32) -> u64 {
        if let Some(bits) = self.bits(value) {
            return bits;
        }
        let width = self.width(self.ty(value));
        let of = |operand| self.possible_bits_within(operand, depth - 1);
        let amount = |operand| self.bits(operand).filter(|&it| it < width.into());
        let possible = match self.definition(value).filter(|_| depth > 0 && width <= 64) {
            Some((Op::Binary(op), &[a, b])) => match op {
                BinaryOp::And => of(a) & of(b),
                BinaryOp::Or | BinaryOp::Xor => of(a) | of(b),
                BinaryOp::Shl => amount(b).map_or(u64::MAX, |amount| of(a) << amount),
                BinaryOp::LShr => amount(b).map_or_else(|| smear(of(a)), |amount| of(a) >> amount),
                BinaryOp::Add => {
                    let (a, b) = (of(a), of(b));
                    smear(a.saturating_add(b)) & from_bit((a | b).trailing_zeros())
                }
                BinaryOp::Mul => {
                    let (a, b) = (of(a), of(b));
                    smear(a.saturating_mul(b)) & from_bit(a.trailing_zeros() + b.trailing_zeros())
                }
                BinaryOp::URem => self.bits(b).map_or(u64::MAX, |b| smear(b.wrapping_sub(1))),
                _ => u64::MAX,
            },
            Some((Op::Cast(CastOp::ZExt | CastOp::Trunc), &[a])) => of(a),
            Some((Op::Select, &[_, a, b])) => of(a) | of(b),
            Some((Op::Dx(DxOp::UMin, _), &[a, b])) => smear(of(a).min(of(b))),
            Some((Op::Dx(DxOp::Countbits, _), _)) => 127,
            _ => u64::MAX,
        };
        possible & mask(width)
    }
}
