//! Identities of integer arithmetic, and of DXIL's ops.

use dxilc_ir::{BinaryOp, CastOp, Op, Type, Value};
use dxilc_spec::DxOp;

use crate::edit::{Editor, mask};

impl Editor<'_> {
    /// The operands of `value` if it is an `op` with a constant on its right.
    pub(crate) fn with_constant(&self, op: BinaryOp, value: Value) -> Option<(Value, u64)> {
        match self.definition(value)? {
            (Op::Binary(found), &[left, right]) if found == op => Some((left, self.bits(right)?)),
            _ => None,
        }
    }

    pub(super) fn fold_integer(&mut self, op: BinaryOp, a: Value, b: Value) -> Option<Value> {
        use BinaryOp::*;
        let ty = self.ty(a);
        if self.width(ty) > 64 {
            return None;
        }
        if ty == Type::I1 && !matches!(op, And | Or | Xor) {
            // DXIL's booleans take no arithmetic. A divisor must be true, and a shift by false.
            return Some(match op {
                Add | Sub => self.xor(a, b),
                Mul => self.and(a, b),
                URem | SRem => Value::FALSE,
                _ => a,
            });
        }
        if let Some(constant) = self.bits(b) {
            return self.fold_identity(op, a, constant).or_else(|| {
                self.optimizes().then(|| self.fold_with_constant(op, a, constant)).flatten()
            });
        }
        match (op, self.bits(a)) {
            (_, Some(_)) if op.is_commutative() => return Some(self.binary(op, b, a)),
            (Shl | LShr | AShr | UDiv | SDiv | URem | SRem, Some(0)) => {
                return Some(self.int(ty, 0));
            }
            (Sub | Xor, _) if a == b => return Some(self.int(ty, 0)),
            (And | Or, _) if a == b => return Some(a),
            _ => {}
        }
        if op == Sub
            && let Some([a, b]) = self.offsets_in_one_object(a, b)
        {
            return Some(self.sub(a, b));
        }
        if !self.optimizes() {
            return None;
        }
        match (op, self.definition(a), self.definition(b)) {
            (Sub, Some((Op::Binary(Add), &[x, y])), _) if b == x || b == y => {
                Some(if b == x { y } else { x })
            }
            (Add, Some((Op::Binary(Sub), &[x, y])), _) if b == y => Some(x),
            (Add | Sub, _, Some((Op::Binary(Sub), &[zero, y]))) if self.bits(zero) == Some(0) => {
                Some(self.binary(if op == Add { Sub } else { Add }, a, y))
            }
            (
                And | Or | Xor,
                Some((Op::Cast(CastOp::ZExt), &[x])),
                Some((Op::Cast(CastOp::ZExt), &[y])),
            ) if self.ty(x) == Type::I1 && self.ty(y) == Type::I1 => {
                let flag = self.binary(op, x, y);
                Some(self.resize(flag, ty))
            }
            _ => None,
        }
    }

    /// The cases that need no new instruction, and division by zero, which may not be written.
    fn fold_identity(&mut self, op: BinaryOp, a: Value, constant: u64) -> Option<Value> {
        use BinaryOp::*;
        let ones = mask(self.width(self.ty(a)));
        Some(match (op, constant) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | UDiv | SDiv, 1) => a,
            (Mul | And, 0) | (URem | SRem, 1) => self.like(a, 0),
            (UDiv | SDiv | URem | SRem, 0) => self.like(a, ones),
            (And, _) if constant == ones => a,
            (Or, _) if constant == ones => self.like(a, ones),
            _ => return None,
        })
    }

    fn fold_with_constant(&mut self, op: BinaryOp, a: Value, constant: u64) -> Option<Value> {
        use BinaryOp::*;
        let width = self.width(self.ty(a));
        let ones = mask(width);
        let is_amount = |amount: u64| amount < width.into();
        let inner = self.with_constant(op, a);
        let shifted = self.with_constant(Shl, a).filter(|it| is_amount(it.1));
        Some(match (op, inner) {
            (Sub, _) => self.add(a, constant.wrapping_neg()),
            (Add | Mul | And | Or | Xor, Some((x, first))) => {
                let first = self.like(a, first);
                let both = self.binary(op, first, constant);
                self.binary(op, x, both)
            }
            (Shl | LShr | AShr, _) if !is_amount(constant) => {
                self.binary(op, a, constant % u64::from(width))
            }
            (Shl | LShr | AShr, Some((x, first))) if is_amount(first.saturating_add(constant)) => {
                self.binary(op, x, first + constant)
            }
            (Mul, _) if constant.is_power_of_two() => self.shl(a, constant.ilog2()),
            (Mul, _) if constant == ones => self.neg(a),
            (Mul, _) => self.mul(shifted?.0, constant << shifted?.1),
            (UDiv, _) if constant.is_power_of_two() => self.lshr(a, constant.ilog2()),
            (URem, _) if constant.is_power_of_two() => self.and(a, constant - 1),
            (SDiv | SRem | AShr, _) if (self.possible_bits(a) | constant) >> (width - 1) == 0 => {
                let unsigned = [(SDiv, UDiv), (SRem, URem), (AShr, LShr)];
                self.binary(unsigned.iter().find(|it| it.0 == op)?.1, a, constant)
            }
            (Shl, _) => {
                if let Some((x, factor)) = self.with_constant(Mul, a) {
                    return Some(self.mul(x, factor << constant));
                }
                let (x, _) = self.with_constant(LShr, a).filter(|it| it.1 == constant)?;
                self.and(x, ones << constant)
            }
            (LShr, _) if self.possible_bits(a) >> constant == 0 => self.like(a, 0),
            (LShr, _) if shifted?.1 == constant => self.and(shifted?.0, ones >> constant),
            (And, _) => match self.possible_bits(a) {
                possible if possible & !constant == 0 => a,
                possible if possible & constant == 0 => self.like(a, 0),
                _ => return self.drop_masked_half(a, constant),
            },
            (Xor, _) if width == 1 => self.invert(a)?,
            _ => return None,
        })
    }

    /// `(x | y) & mask`, where the mask clears all of one side.
    fn drop_masked_half(&mut self, value: Value, mask: u64) -> Option<Value> {
        let (Op::Binary(BinaryOp::Or), &[x, y]) = self.definition(value)? else { return None };
        let is_cleared = |side| self.possible_bits(side) & mask == 0;
        let is_leaf = |side| !matches!(self.definition(side), Some((Op::Binary(BinaryOp::Or), _)));
        let kept = [(x, y), (y, x)].into_iter().find(|it| is_cleared(it.1) && is_leaf(it.0))?.0;
        Some(self.and(kept, mask))
    }

    pub(super) fn fold_op(&mut self, op: DxOp, operands: &[Value]) -> Option<Value> {
        use DxOp::*;
        if !self.optimizes() {
            return None;
        }
        let inner = self.definition(*operands.first()?);
        match (op, operands) {
            (IMin | IMax | UMin | UMax | FMin | FMax, &[a, b]) if a == b => Some(a),
            (UMin, &[a, b]) => {
                let remainder =
                    self.with_constant(BinaryOp::URem, a).map(|it| it.1.wrapping_sub(1));
                (remainder.unwrap_or_else(|| self.possible_bits(a)) <= self.bits(b)?).then_some(a)
            }
            (UMax, &[a, b]) => (self.bits(b)? == 0).then_some(a),
            (FAbs | Saturate, &[a]) => matches!(inner?.0, Op::Dx(it, _) if it == op).then_some(a),
            (IMad | UMad, &[a, b, c]) => {
                let is_trivial = |it| self.bits(it).is_some_and(|bits| bits <= 1);
                let are_constant = self.bits(a).and(self.bits(b)).is_some();
                (are_constant || is_trivial(a) || is_trivial(b) || self.bits(c) == Some(0))
                    .then(|| build!(self, (add (mul a b) c)))
            }
            (FMad, &[a, b, c]) => self.fold_multiply_add(a, b, c),
            (MakeDouble, &[_, high]) => match (inner?, self.definition(high)?) {
                ((Op::ExtractValue(0), &[low]), (Op::ExtractValue(1), &[high])) if low == high => {
                    let (Op::Dx(SplitDouble, _), &[it]) = self.definition(low)? else {
                        return None;
                    };
                    Some(it)
                }
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn fold_field(&mut self, whole: Value, index: u32) -> Option<Value> {
        let (Op::Dx(DxOp::SplitDouble, _), &[double]) = self.definition(whole)? else {
            return None;
        };
        if let Some(bits) = self.bits(double) {
            return Some(self.int(Type::I32, if index == 0 { bits } else { bits >> 32 }));
        }
        let (Op::Dx(DxOp::MakeDouble, _), words) = self.definition(double)? else { return None };
        words.get(index as usize).copied()
    }
}
