//! WGSL's built-in functions that count, move, pack and unpack bits.

use dxilc_ir::{BinaryOp, CastOp, IntPredicate, Type, Value};
use dxilc_spec::{DxOp, ShaderModel};
use naga::ScalarKind::{Float, Sint, Uint};
use naga::{MathFunction, ScalarKind};

use crate::code::{Code, Values};
use crate::operators::right_shift;

impl Code<'_> {
    pub(crate) fn bit_function(
        &mut self,
        function: MathFunction,
        kind: ScalarKind,
        arguments: &[Value],
        model: ShaderModel,
    ) -> Value {
        use MathFunction::*;
        let x = arguments[0];
        match function {
            CountTrailingZeros => self.apply("llvm.cttz", &[x, Value::FALSE]),
            CountLeadingZeros => self.apply("llvm.ctlz", &[x, Value::FALSE]),
            CountOneBits => self.apply("llvm.ctpop", &[x]),
            ReverseBits => self.apply("llvm.bitreverse", &[x]),
            FirstTrailingBit => {
                let position = self.apply_as("llvm.dx.firstbitlow", Type::I32, x);
                self.resize(Sint, position, self.shape(x).0)
            }
            FirstLeadingBit => self.first_leading_bit(kind, x),
            ExtractBits => self.extract_bits(kind, x, arguments[1], arguments[2]),
            InsertBits => self.insert_bits(x, arguments[1], arguments[2], arguments[3]),
            Dot4I8Packed => self.packed_dot(Sint, x, arguments[1], model),
            Dot4U8Packed => self.packed_dot(Uint, x, arguments[1], model),
            Pack4x8snorm | Pack2x16snorm => self.pack_normalized(Sint, x),
            Pack4x8unorm | Pack2x16unorm => self.pack_normalized(Uint, x),
            Pack4xI8 | Pack4xU8 => self.pack_cut(x),
            Pack4xI8Clamp => {
                let [low, high] = [i8::MIN, i8::MAX].map(|end| self.int_like(x, end as u64));
                let bytes = self.clamp(Sint, x, low, high);
                self.pack_cut(bytes)
            }
            Pack4xU8Clamp => {
                let bytes = self.at_most(x, u8::MAX.into());
                self.pack(bytes)
            }
            Unpack4x8snorm => self.unpack_normalized(Sint, x, 4),
            Unpack4x8unorm => self.unpack_normalized(Uint, x, 4),
            Unpack2x16snorm => self.unpack_normalized(Sint, x, 2),
            Unpack2x16unorm => self.unpack_normalized(Uint, x, 2),
            Unpack4xI8 => self.unpack(Sint, x, 4),
            Unpack4xU8 => self.unpack(Uint, x, 4),
            _ => self.half_function(function, x),
        }
    }

    /// `pack2x16float`, `unpack2x16float` and `quantizeToF16`, which need no 16-bit types.
    fn half_function(&mut self, function: MathFunction, x: Value) -> Value {
        let halves = if function == MathFunction::Unpack2x16float {
            let high = self.with_int(BinaryOp::LShr, x, 16);
            self.vector(&[x, high])
        } else {
            self.apply_as("llvm.dx.legacyf32tof16", Type::I32, x)
        };
        if function == MathFunction::Pack2x16float {
            return self.pack(halves);
        }
        self.apply_as("llvm.dx.legacyf16tof32", Type::F32, halves)
    }

    pub(crate) fn first_leading_bit(&mut self, kind: ScalarKind, mut value: Value) -> Value {
        let top = u64::from(self.lane_bits(value)) - 1;
        if kind == Sint {
            let sign = self.with_int(BinaryOp::AShr, value, top);
            value = self.binary(BinaryOp::Xor, value, sign);
        }
        let (top, zeros) =
            (self.int_like(value, top), self.apply("llvm.ctlz", &[value, Value::FALSE]));
        self.sub(top, zeros)
    }

    /// A bit field, cut to fit in the lanes of `like`: whether it is empty, its offset, and how many
    /// bits it leaves. Only an empty field makes a shift by those go too far.
    fn field(&mut self, like: Value, offset: Value, count: Value) -> (Value, Value, Value) {
        let width = self.lane_bits(like);
        let (offset, width) = (self.at_most(offset, width), self.i32(width));
        let room = self.sub(width, offset);
        let count = self.min(Uint, count, room);
        let (is_empty, rest) =
            (self.compare_int(IntPredicate::Eq, count, 0), self.sub(width, count));
        let [offset, rest] = [offset, rest].map(|amount| {
            let amount = self.resize(Uint, amount, self.shape(like).0);
            self.broadcast(amount, like)
        });
        (is_empty, offset, rest)
    }

    fn extract_bits(
        &mut self,
        kind: ScalarKind,
        value: Value,
        offset: Value,
        count: Value,
    ) -> Value {
        let (is_empty, offset, rest) = self.field(value, offset, count);
        let above = self.sub(rest, offset);
        let at_top = self.binary(BinaryOp::Shl, value, above);
        let (bits, zero) = (self.binary(right_shift(kind), at_top, rest), self.int_like(value, 0));
        self.select(is_empty, zero, bits)
    }

    fn insert_bits(&mut self, old: Value, new: Value, offset: Value, count: Value) -> Value {
        let (is_empty, offset, rest) = self.field(old, offset, count);
        let ones = self.int_like(old, u64::MAX);
        let low_mask = self.binary(BinaryOp::LShr, ones, rest);
        let [mask, moved] = [low_mask, new].map(|it| self.binary(BinaryOp::Shl, it, offset));
        let differences = self.binary(BinaryOp::Xor, old, moved);
        let changes = self.binary(BinaryOp::And, differences, mask);
        let changed = self.binary(BinaryOp::Xor, old, changes);
        self.select(is_empty, old, changed)
    }

    fn packed_dot(
        &mut self,
        kind: ScalarKind,
        left: Value,
        right: Value,
        model: ShaderModel,
    ) -> Value {
        let op = if kind == Sint { DxOp::Dot4AddI8Packed } else { DxOp::Dot4AddU8Packed };
        if model >= op.info().since {
            return self.dx(op, Type::I32, &[Value::ZERO, left, right]);
        }
        let [left, right] = [left, right].map(|word| self.unpack(kind, word, 4));
        self.dot(kind, left, right)
    }

    /// A vector with `amount(offset)` for the offset of each of `count` equal fields of a word.
    fn per_field(&mut self, count: u32, amount: impl Fn(u32) -> u32) -> Value {
        let lanes: Values = (0..count).map(|lane| self.i32(amount(lane * 32 / count))).collect();
        self.vector(&lanes)
    }

    /// One word from lanes that each fit their share of it.
    fn pack(&mut self, fields: Value) -> Value {
        let offsets = self.per_field(self.shape(fields).1, |offset| offset);
        let placed = self.binary(BinaryOp::Shl, fields, offsets);
        self.reduce(BinaryOp::Or, placed)
    }

    /// One word from the low bits of each lane.
    fn pack_cut(&mut self, lanes: Value) -> Value {
        let fields = self.with_int(BinaryOp::And, lanes, largest(Uint, self.shape(lanes).1));
        self.pack(fields)
    }

    fn pack_normalized(&mut self, kind: ScalarKind, lanes: Value) -> Value {
        let clamped = if kind == Sint {
            let [low, high] = [-1.0, 1.0].map(|end| self.float_like(lanes, end));
            self.clamp(Float, lanes, low, high)
        } else {
            self.apply("llvm.dx.saturate", &[lanes])
        };
        let scaled =
            self.with_float(BinaryOp::FMul, clamped, largest(kind, self.shape(lanes).1) as f64);
        let rounded = self.apply("llvm.roundeven", &[scaled]);
        let fields = self.cast_lanes(CastOp::FpToSi, rounded, Type::I32);
        if kind == Sint { self.pack_cut(fields) } else { self.pack(fields) }
    }

    fn unpack(&mut self, kind: ScalarKind, word: Value, count: u32) -> Value {
        let (words, rest) = (self.splat(word, count), 32 - 32 / count);
        if kind == Sint {
            let above = self.per_field(count, |offset| rest - offset);
            let at_top = self.binary(BinaryOp::Shl, words, above);
            return self.with_int(BinaryOp::AShr, at_top, rest.into());
        }
        let offsets = self.per_field(count, |offset| offset);
        let at_bottom = self.binary(BinaryOp::LShr, words, offsets);
        self.with_int(BinaryOp::And, at_bottom, largest(Uint, count))
    }

    fn unpack_normalized(&mut self, kind: ScalarKind, word: Value, count: u32) -> Value {
        let fields = self.unpack(kind, word, count);
        let numbers = self.cast_lanes(CastOp::SiToFp, fields, Type::F32);
        let scaled = self.with_float(BinaryOp::FDiv, numbers, largest(kind, count) as f64);
        if kind == Uint {
            return scaled;
        }
        let lowest = self.float_like(scaled, -1.0);
        self.max(Float, scaled, lowest)
    }
}

/// The largest number in one of `count` equal fields of a word.
fn largest(kind: ScalarKind, count: u32) -> u64 {
    (1 << (32 / count - u32::from(kind == Sint))) - 1
}
