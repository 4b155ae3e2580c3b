//! Picks a vector's lane by a variable index, in less code than a select for every lane.
//! This is how clang reads a row of a matrix.

use dxilc_ir::{BinaryOp, Block, Func, Inst, InstFlags, IntPredicate, Op, Type, Value};
use dxilc_spec::{GROUPSHARED_SPACE, ResourceKind};

use crate::edit::{Editor, Values};

/// What the code so far says about the next lane to be picked. Each fact holds in one block.
#[derive(Default)]
pub(super) struct Picker {
    /// The last load of a vector, until memory may have changed.
    load: Option<(Block, Inst)>,
    /// A value, and what the last `llvm.assume` says that it is less than.
    bound: Option<(Block, Value, u64)>,
}

impl Picker {
    /// Must see every instruction, before it is split.
    #[inline]
    pub(super) fn observe(&mut self, ed: &Editor, inst: Inst, is_scalar: bool) {
        match ed.body[inst].op {
            Op::Load if !is_scalar => self.load = Some((ed.block, inst)),
            Op::Call(callee) => self.observe_call(ed, inst, callee),
            Op::Store | Op::AtomicRmw(_) | Op::CmpXchg | Op::Fence | Op::Dx(..) => self.load = None,
            _ => {}
        }
    }

    fn observe_call(&mut self, ed: &Editor, call: Inst, callee: Func) {
        if ed.cx.function_name(callee) != "llvm.assume" {
            self.load = None;
        } else if let &[condition] = ed.body.operands(call)
            && let Some((Op::ICmp(IntPredicate::Ult), &[value, bound])) = ed.definition(condition)
        {
            self.bound = ed.bits(bound).map(|bound| (ed.block, value, bound));
        }
    }

    /// The lane of `vector`, whose scalars are `lanes`, at `index`.
    pub(super) fn pick(
        &self,
        ed: &mut Editor,
        vector: Value,
        lanes: &[Value],
        index: Value,
    ) -> Value {
        if !ed.optimizes() {
            return ed.choose(index, lanes);
        }
        let reachable = self.reachable(ed, lanes, index);
        let ty = ed.ty(lanes[0]);
        let Some((pointer, align)) = self.indexable_source(ed, vector, ty) else {
            return match reachable {
                Some((variable, lanes)) => ed.choose(variable, &lanes),
                None => ed.choose(index, lanes),
            };
        };
        let mut index = ed.resize(index, Type::I32);
        if reachable.is_none() {
            // An index out of range only gives poison, so it must not read beside the vector.
            index = ed.urem(index, lanes.len() as u32);
        }
        let lane = ed.offset(pointer, index, ed.bytes(ty));
        ed.load(ty, lane, align | ed.bytes(ty))
    }

    /// If `index` is `first + step * variable` for the bounded variable, and so stays in range:
    /// that variable, and the lane for each of its values.
    fn reachable(&self, ed: &Editor, lanes: &[Value], index: Value) -> Option<(Value, Values)> {
        let (_, variable, bound) = self.bound.filter(|it| it.0 == ed.block && it.2 > 0)?;
        let part = |op, value| ed.with_constant(op, value).filter(|_| value != variable);
        let (scaled, first) = part(BinaryOp::Add, index).unwrap_or((index, 0));
        let shifted = part(BinaryOp::Shl, scaled).map(|(it, by)| (it, 1 << by.min(63)));
        let (found, step) = shifted.or(part(BinaryOp::Mul, scaled)).unwrap_or((scaled, 1));
        if found != variable || ed.ty(index) != Type::I32 || bound > lanes.len() as u64 {
            return None;
        }
        let lane = |value: u64| lanes.get(usize::try_from(first + step.checked_mul(value)?).ok()?);
        Some((variable, (0..bound).map(|it| lane(it).copied()).collect::<Option<_>>()?))
    }

    /// The pointer and alignment from which `vector` could be loaded again here, if that memory
    /// can be read one scalar at a time.
    fn indexable_source(&self, ed: &mut Editor, vector: Value, ty: Type) -> Option<(Value, u32)> {
        let (_, load) = self.load.filter(|it| it.0 == ed.block && vector == it.1.into())?;
        let (data, pointer) = (ed.body[load], ed.body.operands(load)[0]);
        let root = ed.address(pointer).root;
        let is_indexable = match ed.element_handle(root) {
            Some(handle) => {
                let kind = ed.shape_of(handle).ty.kind;
                matches!(kind, ResourceKind::StructuredBuffer | ResourceKind::RawBuffer)
            }
            None => ed.cx.types.address_space(ed.ty(root)) == Some(GROUPSHARED_SPACE),
        };
        let is_plain =
            !data.flags.contains(InstFlags::VOLATILE) && matches!(ed.width(ty), 16 | 32 | 64);
        (is_indexable && is_plain).then(|| (pointer, data.align().unwrap_or(0)))
    }
}
