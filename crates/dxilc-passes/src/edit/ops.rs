//! DXIL ops, fitted to the overloads and the shader model at hand.

use dxilc_ir::{FloatPredicate, InstFlags, IntPredicate, Op, Type, Value};
use dxilc_spec::{DxOp, OpType, Overloads, QuadOp, QuadVote, Signedness, Stage};

use super::float_bits::classify_like;
use super::{Editor, Values};

impl Editor<'_> {
    /// An op with exactly these operands.
    pub(crate) fn dx(&mut self, op: DxOp, overload: Type, operands: &[Value]) -> Value {
        let ty = self.cx.op_type(op.info().class.result, overload);
        self.emit(Op::Dx(op, overload), ty, operands)
    }

    /// An op whose overload follows from its operands.
    pub(crate) fn op(&mut self, op: DxOp, operands: &[Value]) -> Value {
        self.op_for(op, Type::I32, operands)
    }

    /// An op whose overload is that of its operands, or else `wanted`. Integers are resized to
    /// what it takes.
    pub(crate) fn op_for(&mut self, op: DxOp, wanted: Type, operands: &[Value]) -> Value {
        let info = op.info();
        let params = info.class.params;
        if operands.len() != params.len() {
            return self.refuse(wanted, format!("`{}` takes {} operands", info.name, params.len()));
        }
        if let Some(value) = self.emulate(op, operands) {
            return value;
        }
        let overloaded = params.iter().position(|param| param.1 == OpType::Overload);
        let given = overloaded.map_or(wanted, |index| self.ty(operands[index]));
        let Some(overload) = self.nearest_overload(op, given) else {
            let suffix = self.cx.overload_suffix(given);
            return self.refuse(given, format!("DXIL has no `{}` for {suffix}", info.name));
        };
        let signed = self.is_signed(op, operands);
        let mut fitted = Values::new();
        for (&value, &(name, param)) in operands.iter().zip(params) {
            if param == OpType::Handle {
                fitted.push(value);
                continue;
            }
            let (from, to) = (self.ty(value), self.cx.op_type(param, overload));
            let is_int = |ty| self.cx.types.int_bits(ty).is_some();
            fitted.push(match () {
                _ if from == to => value,
                _ if from.is_float() && to.is_float() => self.resize_float(value, to),
                _ if !is_int(from) || !is_int(to) => {
                    self.refuse(to, format!("`{name}` of `{}` has the wrong type", info.name))
                }
                _ if signed && param == OpType::Overload => self.resize_signed(value, to),
                _ => self.resize(value, to),
            });
        }
        let result = self.dx(op, overload, &fitted);
        let is_widened = info.class.result == OpType::Overload && overload != given;
        if is_widened { self.resize(result, given) } else { result }
    }

    pub(crate) fn unary(&mut self, op: DxOp, value: Value) -> Value {
        self.op(op, &[value])
    }

    /// One of DXIL's minimum and maximum ops.
    pub(crate) fn extreme(&mut self, op: DxOp, a: Value, b: Value) -> Value {
        let test = match op {
            _ if self.width(self.ty(a)) <= 64 => return self.op(op, &[a, b]),
            DxOp::IMax => IntPredicate::Sgt,
            DxOp::IMin => IntPredicate::Slt,
            DxOp::UMax => IntPredicate::Ugt,
            _ => IntPredicate::Ult,
        };
        build!(self, (select (icmp test a b) a b))
    }

    /// `minimum` or `maximum`, for which a NaN wins and -0 is below +0.
    pub(crate) fn strict_extreme(&mut self, op: DxOp, a: Value, b: Value) -> Value {
        let mut result = self.op(op, &[a, b]);
        if !self.fast_math.contains(InstFlags::NO_SIGNED_ZEROS) {
            let top = self.width(self.ty(a)) - 1;
            let is_negative = self.slice(a, top, Type::I1);
            let [if_negative, otherwise] = if op == DxOp::FMin { [a, b] } else { [b, a] };
            result =
                build!(self, (select (oeq a b) (select is_negative if_negative otherwise) result));
        }
        if !self.fast_math.contains(InstFlags::NO_NANS) {
            result =
                build!(self, (select (fcmp {FloatPredicate::Uno} a b) (like a {f64::NAN}) result));
        }
        result
    }

    /// Whether DXIL computes with integers of this width.
    pub(crate) fn is_native_width(&self, width: u32) -> bool {
        matches!(width, 1 | 32 | 64) || (width == 16 && self.target.has_16_bit_integers)
    }

    /// The narrowest overload of an op that holds a `ty`.
    fn nearest_overload(&self, op: DxOp, ty: Type) -> Option<Type> {
        const FLOATS: [(Overloads, Type); 3] =
            [(Overloads::F16, Type::F16), (Overloads::F32, Type::F32), (Overloads::F64, Type::F64)];
        const INTS: [(Overloads, Type); 4] = [
            (Overloads::I1, Type::I1),
            (Overloads::I16, Type::I16),
            (Overloads::I32, Type::I32),
            (Overloads::I64, Type::I64),
        ];
        let overloads = op.info().overloads;
        if overloads.is_empty() {
            return Some(Type::VOID);
        }
        // A signature's elements keep their types, whatever the registers hold.
        let is_fixed = matches!(op, DxOp::LoadInput | DxOp::StoreOutput);
        let holds = |wider: Type| match self.cx.types.int_bits(ty) {
            Some(width) if !wider.is_float() => {
                self.width(wider) >= width && (is_fixed || self.is_native_width(self.width(wider)))
            }
            _ => wider == ty,
        };
        let mut all = FLOATS.into_iter().chain(INTS);
        all.find(|&(flag, wider)| overloads.contains(flag) && holds(wider)).map(|it| it.1)
    }

    fn is_signed(&self, op: DxOp, operands: &[Value]) -> bool {
        match (op, operands) {
            (DxOp::WaveActiveOp | DxOp::WavePrefixOp | DxOp::WaveMultiPrefixOp, &[.., sign]) => {
                self.bits(sign) == Some(Signedness::Signed.code().into())
            }
            _ => matches!(op, DxOp::IMax | DxOp::IMin | DxOp::IMad | DxOp::FirstbitSHi),
        }
    }

    /// What stands in for an op that the shader model or the operand's type lacks.
    fn emulate(&mut self, op: DxOp, operands: &[Value]) -> Option<Value> {
        let is_missing = self.target.shader_model < op.info().since;
        Some(match (op, operands) {
            (DxOp::IsHelperLane, []) if is_missing && self.target.stage == Stage::Pixel => {
                let coverage = self.op(DxOp::Coverage, &[]);
                self.eq(coverage, 0)
            }
            (DxOp::IsHelperLane, []) if is_missing && self.target.stage != Stage::Library => {
                Value::FALSE
            }
            (DxOp::QuadVote, &[own, vote]) if is_missing && self.ty(own) == Type::I1 => {
                let (mut any, mut all) = (own, own);
                for direction in [QuadOp::AcrossX, QuadOp::AcrossY, QuadOp::AcrossDiagonal] {
                    let direction = self.i32(direction.code());
                    let other = self.op(DxOp::QuadOp, &[own, direction]);
                    (any, all) = (self.or(any, other), self.and(all, other));
                }
                if self.bits(vote)? == QuadVote::Any.code().into() { any } else { all }
            }
            (DxOp::IMad | DxOp::UMad, &[a, b, c])
                if self.width(self.ty(a)) > 64
                    && operands.iter().all(|&it| self.ty(it) == self.ty(a)) =>
            {
                build!(self, (add (mul a b) c))
            }
            (DxOp::Frc, &[value]) if self.ty(value) == Type::F64 => {
                let floor = self.round(DxOp::Round_ni, value);
                self.fsub(value, floor)
            }
            (DxOp::Sqrt | DxOp::Rsqrt, &[value]) if self.ty(value) == Type::F64 => {
                self.double_root(op, value)
            }
            (DxOp::IsNaN | DxOp::IsInf | DxOp::IsFinite | DxOp::IsNormal, &[value]) => {
                let lacks_half = !self.target.shader_model.at_least(6, 9);
                match self.ty(value) {
                    Type::F16 if lacks_half && op != DxOp::IsNormal => {
                        let wide = self.resize_float(value, Type::F32);
                        self.op(op, &[wide])
                    }
                    Type::F16 if lacks_half => classify_like(self, op, value),
                    Type::F64 => classify_like(self, op, value),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }
}
