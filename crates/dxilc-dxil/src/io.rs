//! Ties the ops that read inputs and write outputs to an entry's final signatures.

use dxilc_ir::{CastOp, Error, Inst, IntPredicate, Module, Op, Result, Type, Value};
use dxilc_spec::{DxOp, Interpretation, Semantic, SignatureKind, SignaturePoint, Stages};
use smallvec::SmallVec;

use crate::analyze::NO_SIGNATURES;
use crate::insert::Inserter;
use crate::{Element, Entry, Program};

impl Program {
    /// Reads system values by their own ops where DXIL wants that, drops the elements that it does
    /// not list, renumbers the rest, and records which of their columns are used.
    pub(crate) fn resolve_io(&mut self, module: &mut Module) -> Result<()> {
        for entry in &mut self.entries {
            let is_empty = entry.signatures.iter().all(|signature| signature.elements.is_empty());
            if is_empty && !Stages::GRAPHICS.has(entry.stage) {
                continue;
            }
            let stage = entry.stage;
            let is_listed = |element: &Element| {
                let point = SignaturePoint::of(stage, SignatureKind::Input, element.semantic);
                point.and_then(|point| element.semantic.interpretation(point, self.shader_model))
                    != Some(Interpretation::NotInSignature)
            };
            let inputs = &mut entry.signatures[SignatureKind::Input as usize].elements;
            for (id, element) in (0..).zip(inputs.iter_mut().filter(|it| is_listed(it))) {
                element.id = id;
            }
            let mut inserter = Inserter::new(&mut module.cx, &mut module.bodies[entry.function]);
            inserter.all(|inserter, inst| visit(inserter, inst, entry))?;
            entry.signatures[SignatureKind::Input as usize].elements.retain(is_listed);
        }
        Ok(())
    }
}

fn visit(inserter: &mut Inserter, inst: Inst, entry: &mut Entry) -> Result<()> {
    use DxOp::*;
    let (op, kind) = match inserter.body[inst].op {
        Op::Dx(op @ (LoadInput | EvalSnapped | EvalSampleIndex | EvalCentroid), _)
        | Op::Dx(op @ AttributeAtVertex, _) => (op, SignatureKind::Input),
        Op::Dx(StoreOutput, _) => (StoreOutput, SignatureKind::Output),
        _ => return Ok(()),
    };
    if entry.signatures.iter().all(|signature| signature.elements.is_empty()) {
        return Err(entry.error(inserter.cx, NO_SIGNATURES));
    }
    let origin = inserter.body[inst].origin;
    let refuse = |why: &str| Error::new(origin, format!("`{}` {why}", op.name()));
    let [id, row, column] =
        [0, 1, 2].map(|index| inserter.number(inserter.body.operands(inst)[index]));
    let element = id
        .and_then(|id| entry.signatures[kind as usize].elements.get_mut(usize::try_from(id).ok()?))
        .ok_or_else(|| refuse("names no element of `dx.semantic.signatures`"))?;
    let column = column
        .filter(|&column| column < element.columns.into())
        .ok_or_else(|| refuse("needs a constant column that its element has"))?;
    if row.is_some_and(|row| row >= element.rows.into()) {
        return Err(refuse("names a row that its element lacks"));
    }
    if kind == SignatureKind::Input && has_own_op(element.semantic) {
        return match op {
            LoadInput => read_by_own_op(inserter, inst, element.semantic, column as u32),
            _ => Err(refuse(&format!("cannot evaluate `{}`", element.name))),
        };
    }
    element.usage_mask |= 1 << column;
    element.dynamic_index_mask |= u8::from(row.is_none()) << column;
    inserter.body.operands_mut(inst)[0] = inserter.cx.i32(element.id).into();
    match inserter.body[inst].op {
        Op::Dx(StoreOutput, Type::I1) => {
            let value = inserter.body.operands(inst)[3];
            let wide = inserter.insert(Op::Cast(CastOp::ZExt), Type::I32, &[value]);
            inserter.body[inst].op = Op::Dx(op, Type::I32);
            inserter.body.operands_mut(inst)[3] = wide.into();
            Ok(())
        }
        Op::Dx(_, Type::I1) => {
            let operands = SmallVec::<[_; 8]>::from_slice(inserter.body.operands(inst));
            read_as_word(inserter, inst, op, &operands)
        }
        _ => Ok(()),
    }
}

fn has_own_op(semantic: Semantic) -> bool {
    own_op(semantic).is_some() || semantic == Semantic::CullPrimitive
}

/// The op that reads a system value, in the stages that LLVM IR can describe.
fn own_op(semantic: Semantic) -> Option<DxOp> {
    Some(match semantic {
        Semantic::SampleIndex => DxOp::SampleIndex,
        Semantic::Coverage => DxOp::Coverage,
        Semantic::InnerCoverage => DxOp::InnerCoverage,
        Semantic::ViewId => DxOp::ViewID,
        Semantic::StartVertexLocation => DxOp::StartVertexLocation,
        Semantic::StartInstanceLocation => DxOp::StartInstanceLocation,
        Semantic::DispatchThreadId => DxOp::ThreadId,
        Semantic::GroupId => DxOp::GroupId,
        Semantic::GroupThreadId => DxOp::ThreadIdInGroup,
        Semantic::GroupIndex => DxOp::FlattenedThreadIdInGroup,
        _ => return None,
    })
}

fn read_by_own_op(
    inserter: &mut Inserter,
    inst: Inst,
    semantic: Semantic,
    column: u32,
) -> Result<()> {
    let Some(op) = own_op(semantic) else {
        // A pixel shader never runs for a culled primitive.
        let zero = inserter.cx.zero(inserter.body[inst].ty).into();
        inserter.change(inst, Op::Cast(CastOp::Bitcast), &[zero]);
        return Ok(());
    };
    let column = [inserter.cx.i32(column).into()];
    read_as_word(inserter, inst, op, &column[..op.info().class.params.len()])
}

/// Replaces a load by an op that gives an `i32`, narrowed to the load's type.
fn read_as_word(inserter: &mut Inserter, inst: Inst, op: DxOp, operands: &[Value]) -> Result<()> {
    let (ty, op) = (inserter.body[inst].ty, Op::Dx(op, Type::I32));
    if ty == Type::I32 {
        inserter.change(inst, op, operands);
        return Ok(());
    }
    let word = inserter.insert(op, Type::I32, operands).into();
    match ty {
        Type::I1 => inserter.change(inst, Op::ICmp(IntPredicate::Ne), &[word, Value::ZERO]),
        Type::I16 => inserter.change(inst, Op::Cast(CastOp::Trunc), &[word]),
        _ => {
            let why = "this system value is an integer of at most 32 bits";
            return Err(Error::new(inserter.body[inst].origin, why));
        }
    }
    Ok(())
}
