//! Replaces integers of the widths that DXIL lacks by limbs of 32 or 64 bits.
//!
//! The bits above an integer's width are always zero in its last limb.

mod arithmetic;

use dxilc_ir::{CastOp, ConstKind, Inst, IntPredicate, Op, Result, SecondaryMap, Type, Value};
use dxilc_spec::DxOp;

use crate::edit::{Census, Editor, Values, mask};

pub(crate) fn legalize_integers(ed: &mut Editor) -> Result<()> {
    let mut limbs = Limbs::default();
    // A wide constant may be the operand of an instruction that gives a plain result.
    if !ed.has(Census::ODD_INTEGERS) && !ed.cx.types.iter().any(|(ty, _)| ed.width(ty) > 64) {
        return Ok(());
    }
    let mut phis = Vec::new();
    ed.rewrite_all(|ed, inst| {
        let (op, ty, operands) = (ed.body[inst].op, ed.body[inst].ty, ed.operands(inst));
        if !ed.is_odd(ty) && !operands.iter().any(|&it| ed.is_odd(ed.ty(it))) {
            return ed.keep(inst);
        }
        phis.extend((op == Op::Phi).then_some(inst));
        match limbs.legalize(ed, inst, &operands) {
            Some(result) if ed.is_odd(ty) => limbs.of[inst] = Some(result),
            Some(result) => ed.body.replace(inst, result[0]),
            None if op == Op::Switch => limbs.keep_switch(ed, inst, operands),
            None => limbs.keep_at_boundary(ed, inst),
        }
    })?;
    for phi in phis {
        ed.enter(phi);
        let parts: Vec<Inst> =
            limbs.get(ed, phi.into()).iter().filter_map(|it| it.as_inst()).collect();
        for (index, (value, source)) in ed.body.incoming(phi).enumerate().collect::<Vec<_>>() {
            for (&part, limb) in parts.iter().zip(ed.at_end_of(source, |ed| limbs.get(ed, value))) {
                ed.body.operands_mut(part)[index * 2] = limb;
            }
        }
    }
    ed.check()
}

fn limb_type(width: u32) -> Type {
    if width <= 32 { Type::I32 } else { Type::I64 }
}

/// How many bits of the last limb are used.
fn top_width(width: u32) -> u32 {
    (width - 1) % 64 + 1
}

/// Clears the unused bits.
fn clean(ed: &mut Editor, mut limbs: Values, width: u32) -> Values {
    let last = limbs.len() - 1;
    limbs[last] = ed.and(limbs[last], mask(top_width(width)));
    limbs
}

/// Fills the unused bits with the sign.
fn with_sign(ed: &mut Editor, mut limbs: Values, width: u32) -> Values {
    let (last, unused) = (limbs.len() - 1, ed.width(limb_type(width)) - top_width(width));
    limbs[last] = build!(ed, (ashr (shl {limbs[last]} unused) unused));
    limbs
}

#[derive(Default)]
struct Limbs {
    of: SecondaryMap<Inst, Option<Values>>,
}

impl Limbs {
    /// The limbs of any integer, lowest first.
    fn get(&self, ed: &mut Editor, value: Value) -> Values {
        if let Some(limbs) = value.as_inst().and_then(|inst| self.of[inst].clone()) {
            return limbs;
        }
        let width = ed.width(ed.ty(value));
        match value.as_const().map(|it| ed.cx.constants[it].kind.clone()) {
            Some(ConstKind::Wide(words)) => {
                words.iter().map(|&word| ed.int(Type::I64, word)).collect()
            }
            _ if width > 64 => {
                smallvec::smallvec![ed.int(Type::I64, 0); width.div_ceil(64) as usize]
            }
            _ => Values::from_slice(&[ed.resize(value, limb_type(width))]),
        }
    }

    /// Keeps an op, call or return whose types are given from outside.
    fn keep_at_boundary(&self, ed: &mut Editor, inst: Inst) {
        let mut types =
            ed.body.operands(inst).iter().map(|&it| ed.ty(it)).chain([ed.body[inst].ty]);
        if types.any(|ty| ed.width(ty) > 64) {
            ed.refuse(Type::I32, "DXIL has no such operation on integers wider than 64 bits");
            return;
        }
        for (index, operand) in ed.operands(inst).into_iter().enumerate() {
            if operand.as_inst().is_some_and(|it| self.of[it].is_some()) {
                let limb = self.get(ed, operand)[0];
                ed.body.operands_mut(inst)[index] = ed.resize(limb, ed.ty(operand));
            }
        }
        ed.keep(inst);
    }

    /// A switch on several limbs becomes one on the number of the case that matches.
    fn keep_switch(&self, ed: &mut Editor, switch: Inst, mut operands: Values) {
        let selector = self.get(ed, operands[0]);
        operands[0] = if let [only] = selector[..] { only } else { Value::ZERO };
        for index in (2..operands.len()).step_by(2) {
            let case = self.get(ed, operands[index]);
            operands[index] = case[0];
            if case.len() > 1 {
                let matches = compare(ed, IntPredicate::Eq, &selector, &case);
                operands[index] = ed.i32(index as u32 / 2);
                operands[0] = ed.select(matches, operands[index], operands[0]);
            }
        }
        ed.body.set_operands(switch, &operands);
        ed.keep(switch);
    }

    fn legalize(&self, ed: &mut Editor, inst: Inst, operands: &[Value]) -> Option<Values> {
        let (op, ty) = (ed.body[inst].op, ed.body[inst].ty);
        let width = ed.width(ty);
        Some(match (op, operands) {
            (Op::Phi, _) => (0..width.div_ceil(64))
                .map(|_| ed.append(op, limb_type(width), operands).into())
                .collect(),
            (Op::Select, &[test, a, b]) => {
                let (a, b) = (self.get(ed, a), self.get(ed, b));
                a.into_iter().zip(b).map(|(a, b)| ed.select(test, a, b)).collect()
            }
            (Op::NonUniform, &[value]) => {
                self.get(ed, value).into_iter().map(|it| ed.emit(op, ed.ty(it), &[it])).collect()
            }
            (Op::Binary(op), &[a, b]) => {
                let (a, b) = (self.get(ed, a), self.get(ed, b));
                arithmetic::binary(ed, op, a, b, width)?
            }
            (Op::ICmp(test), &[a, b]) => {
                let width = ed.width(ed.ty(a));
                let [a, b] = [a, b].map(|it| {
                    let limbs = self.get(ed, it);
                    if test.is_signed() { with_sign(ed, limbs, width) } else { limbs }
                });
                Values::from_slice(&[compare(ed, test, &a, &b)])
            }
            (Op::Cast(cast), &[value]) => self.convert(ed, cast, value, ty)?,
            _ => return None,
        })
    }

    fn convert(&self, ed: &mut Editor, cast: CastOp, value: Value, ty: Type) -> Option<Values> {
        let (from, width) = (ed.width(ed.ty(value)), ed.width(ty));
        let is_signed = matches!(cast, CastOp::SExt | CastOp::SiToFp);
        let source = |ed: &mut Editor| {
            let limbs = self.get(ed, value);
            if is_signed { with_sign(ed, limbs, from) } else { limbs }
        };
        let only = match cast {
            CastOp::Trunc | CastOp::ZExt | CastOp::SExt => {
                let mut limbs = source(ed);
                let limb = if ed.is_odd(ty) { limb_type(width) } else { ty };
                limbs[0] = if is_signed {
                    ed.resize_signed(limbs[0], limb)
                } else {
                    ed.resize(limbs[0], limb)
                };
                let top = limbs[limbs.len() - 1];
                let filler =
                    if is_signed && width > 64 { ed.ashr(top, 63) } else { ed.like(top, 0) };
                limbs.resize(width.div_ceil(64) as usize, filler);
                return Some(if cast == CastOp::ZExt { limbs } else { clean(ed, limbs, width) });
            }
            _ if from.max(width) > 64 => return None,
            CastOp::UiToFp | CastOp::SiToFp => {
                let limb = source(ed)[0];
                ed.cast(cast, limb, ty)
            }
            CastOp::FpToUi | CastOp::FpToSi => {
                build!(ed, (and (cast cast value {limb_type(width)}) {mask(width)}))
            }
            // A minimum-precision half has no bits to speak of, but it converts exactly.
            CastOp::Bitcast if ty == Type::F16 => {
                let bits = source(ed)[0];
                build!(ed, (resize_float (unary {DxOp::LegacyF16ToF32} bits) ty))
            }
            CastOp::Bitcast => {
                build!(ed, (unary {DxOp::LegacyF32ToF16} (resize_float value {Type::F32})))
            }
            _ => return None,
        };
        Some(Values::from_slice(&[only]))
    }
}

fn compare(ed: &mut Editor, test: IntPredicate, a: &[Value], b: &[Value]) -> Value {
    let test_of = |index: usize| if index + 1 < a.len() { test.unsigned() } else { test };
    let lowest = ed.icmp(test_of(0), a[0], b[0]);
    (1..a.len()).fold(lowest, |lower, index| {
        let (a, b, test) = (a[index], b[index], test_of(index));
        build!(ed, (select (eq a b) lower (icmp test a b)))
    })
}
