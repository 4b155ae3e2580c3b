//! Checks what every pass may assume:
//!
//! - types and constants are finite and within the limits;
//! - a block is phis, other instructions, then one terminator, and nothing jumps to the entry;
//! - each instruction has operands of the number and types that its op asks for;
//! - in reachable code, definitions dominate their uses, and phis list the block's predecessors.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::{
    Block, Body, CastOp, Cfg, Const, ConstKind, Context, Dominators, Error, Func, Function, Inst,
    InstFlags, Limits, Linkage, Module, Op, Origin, Result, RmwOp, Type, TypeData, Value,
    ValueKind,
};

/// Checks a whole module.
pub fn verify(module: &Module, limits: &Limits) -> Result<()> {
    verify_context(&module.cx, limits)?;
    module.definitions().try_for_each(|func| verify_body(&module.cx, func, &module.bodies[func]))
}

/// Checks all of a module but its code.
pub fn verify_context(cx: &Context, limits: &Limits) -> Result<()> {
    check_types(cx, limits)?;
    check_constants(cx, limits)?;
    for variable in cx.globals.values().filter(|variable| !variable.removed) {
        if variable.initializer.is_some_and(|value| cx.constants[value].ty != variable.ty) {
            return Err(Error::new(variable.origin, "the initializer has another type"));
        }
    }
    let is_for_data = |it: &&Function| matches!(it.linkage, Linkage::Appending | Linkage::Common);
    if let Some(function) = cx.functions.values().find(is_for_data) {
        return Err(Error::new(function.origin, "only a variable can have this linkage"));
    }
    Ok(())
}

fn check_types(cx: &Context, limits: &Limits) -> Result<()> {
    fn depth(cx: &Context, ty: Type, room: usize, known: &mut [usize]) -> usize {
        let index = ty.0 as usize;
        if known[index] == 0 && room > 0 && cx.types.address_space(ty).is_none() {
            let mut deepest = 0;
            for child in cx.types.children(ty) {
                deepest = deepest.max(depth(cx, child, room - 1, known));
                if deepest >= room {
                    return deepest + 1;
                }
            }
            known[index] = deepest + 1;
        }
        known[index].max(1)
    }
    let mut known = vec![0; cx.types.iter().len()];
    for (ty, data) in cx.types.iter() {
        let nowhere = Origin::default();
        // A type that holds itself has no end, so this refuses it too.
        let depth = depth(cx, ty, limits.nesting, &mut known);
        Limits::check(depth, limits.nesting, "nesting", nowhere)?;
        let sound = match data {
            &TypeData::Int(bits) => {
                Limits::check(bits as usize, limits.integer_bits, "integer_bits", nowhere)?;
                bits > 0
            }
            &TypeData::Vector { element, len } => {
                let is_pointer = cx.types.address_space(element).is_some();
                len > 0 && (is_pointer || cx.types.bits(element).is_some())
            }
            &TypeData::Array { element, .. } => is_storable(cx, element),
            TypeData::Struct { fields, .. } => fields.iter().all(|&it| is_storable(cx, it)),
            _ => true,
        };
        if !sound {
            return Err(Error::unlocated("a type is empty or holds what cannot be stored"));
        }
    }
    Ok(())
}

fn is_storable(cx: &Context, ty: Type) -> bool {
    use TypeData::{Function, Label, Metadata, Token, Void};
    !matches!(cx.types[ty], Void | Label | Metadata | Token | Function { .. })
}

fn check_constants(cx: &Context, limits: &Limits) -> Result<()> {
    // Bitcode can share parts, so that each level of a constant doubles its scalars.
    let mut extents: SecondaryMap<Const, (u32, u32)> = SecondaryMap::with_default((0, 1));
    let no_code = Body::default();
    for (constant, data) in cx.constants.iter() {
        let bits = cx.types.bits(data.ty);
        let (parts, sound): (&[Const], _) = match &data.kind {
            ConstKind::Bits(_) => (&[], bits.is_some_and(|bits| bits <= 64)),
            ConstKind::Wide(words) => {
                (&[], bits.is_some_and(|bits| bits.div_ceil(64) as usize == words.len()))
            }
            ConstKind::Aggregate(members) => {
                let fits = |(index, &member): (u32, &Const)| {
                    cx.types.member(data.ty, index) == Some(cx.constants[member].ty)
                };
                let complete = cx.types.member_count(data.ty) == Some(members.len() as u32);
                (members, complete && (0..).zip(members).all(fits))
            }
            ConstKind::Expr { op, operands, .. } => {
                let values: SmallVec<[Value; 8]> = operands.iter().map(|&it| it.into()).collect();
                let typing = Typing { cx, body: &no_code, returns: Type::VOID };
                let is_pure = matches!(op, Op::Gep(_) | Op::Cast(_) | Op::Binary(_));
                (operands, is_pure && typing.holds(*op, data.ty, &values))
            }
            _ => continue,
        };
        if !sound {
            return Err(Error::unlocated("a constant does not fit its type"));
        }
        let join = |a: (u32, u32), b: (u32, u32)| (a.0.max(b.0), a.1.saturating_add(b.1));
        if let Some((deepest, scalars)) = parts.iter().map(|&part| extents[part]).reduce(join) {
            extents[constant] = (deepest + 1, scalars);
            Limits::check(deepest as usize, limits.nesting, "nesting", Origin::default())?;
            let (limit, name) = match data.kind {
                ConstKind::Expr { .. } => (limits.value_scalars, "value_scalars"),
                _ => (limits.object_bytes, "object_bytes"),
            };
            Limits::check(scalars as usize, limit, name, Origin::default())?;
        }
    }
    Ok(())
}

/// Checks one function's code.
pub fn verify_body(cx: &Context, func: Func, body: &Body) -> Result<()> {
    verified_flow(cx, func, body).map(drop)
}

/// As [`verify_body`], and returns the analyses that this takes.
pub fn verified_flow(cx: &Context, func: Func, body: &Body) -> Result<(Cfg, Dominators)> {
    let function = &cx.functions[func];
    let refuse = |origin, what| {
        Err(Error::new(origin, format!("invalid IR in `{}`: {what}", cx.function_name(func))))
    };
    if cx.function_name(func).starts_with("llvm.") {
        return refuse(function.origin, "an intrinsic cannot be defined");
    }
    let (returns, params) = cx.types.signature(function.ty);
    if !body.params.iter().map(|&param| body[param].ty).eq(params.iter().copied()) {
        return refuse(function.origin, "the parameters do not match the function's type");
    }
    let mut places = Places { of: body.inst_table(None), is_listed: body.block_table(false) };
    for &param in &body.params {
        places.of[param] = Some((body.entry(), 0));
    }
    for &block in &body.layout {
        if std::mem::replace(&mut places.is_listed[block], true) || body.blocks[block].is_empty() {
            return refuse(function.origin, "a block is empty or repeated");
        }
        let (phis, len) = (body.phis(block).len(), body.blocks[block].len());
        for (index, &inst) in body.blocks[block].iter().enumerate() {
            let data = &body[inst];
            if places.of[inst].replace((block, index as u32 + 1)).is_some()
                || (data.op == Op::Phi) != (index < phis)
                || data.op.is_terminator() != (index + 1 == len)
            {
                return refuse(data.origin, "a block must be phis, other code, then a terminator");
            }
        }
    }
    let typing = Typing { cx, body, returns };
    // The instructions whose operands do not all come earlier in their own block.
    let mut far_reaching =
        Vec::with_capacity(if body.layout.len() > 1 { body.inst_count() / 2 } else { 0 });
    for &block in &body.layout {
        for (rank, &inst) in (1..).zip(&body.blocks[block]) {
            let (data, mut operands) = (&body[inst], body.operands(inst));
            let mut is_near = data.op != Op::Phi;
            let exists = |operand: &Value| match operand.kind() {
                ValueKind::Inst(inst) => places.of[inst].is_some_and(|(home, own_rank)| {
                    is_near &= home == block && own_rank < rank;
                    body[inst].ty != Type::VOID
                }),
                ValueKind::Block(block) => {
                    let may_jump = data.op.is_terminator() && block != body.entry();
                    places.is_listed[block] && (data.op == Op::Phi || may_jump)
                }
                ValueKind::Const(_) => true,
            };
            if !operands.iter().all(exists) {
                return refuse(
                    data.origin,
                    "an operand is not defined, or is a block out of place",
                );
            }
            if !is_near {
                far_reaching.push((block, rank, inst));
            }
            if data.flags.contains(InstFlags::CONVERGENCE_TOKEN) {
                operands = operands.split_last().map_or(operands, |(_, arguments)| arguments);
            }
            if !typing.holds(data.op, data.ty, operands) {
                return refuse(data.origin, "the operands' types do not fit this instruction");
            }
        }
    }
    check_flow(cx, body, &places, &far_reaching)
        .or_else(|(inst, what)| refuse(body[inst].origin, what))
}

struct Places {
    /// Each instruction's block and rank in it.
    of: SecondaryMap<Inst, Option<(Block, u32)>>,
    is_listed: SecondaryMap<Block, bool>,
}

fn check_flow(
    cx: &Context,
    body: &Body,
    places: &Places,
    insts: &[(Block, u32, Inst)],
) -> Result<(Cfg, Dominators), (Inst, &'static str)> {
    let cfg = Cfg::new(body);
    let dominators = Dominators::new(body, &cfg);
    let is_available = |value: Value, block: Block, rank: u32| {
        let Some((home, own_rank)) = value.as_inst().and_then(|it| places.of[it]) else {
            return true;
        };
        if home == block { own_rank < rank } else { dominators.dominates(home, block) }
    };
    // For each predecessor, the phi that last asked for it and the value that it got.
    let mut given: SecondaryMap<Block, Option<(Inst, Option<Value>)>> = SecondaryMap::new();
    for &(block, rank, inst) in insts.iter().filter(|it| cfg.is_reachable(it.0)) {
        if body[inst].op != Op::Phi {
            // A value that is passed as metadata is only described, not used.
            let takes_metadata = || {
                matches!(body[inst].op, Op::Call(callee)
                        if cx.types.signature(cx.functions[callee].ty).1.contains(&Type::METADATA))
            };
            let operands = body.operands(inst);
            if !operands.iter().all(|&it| is_available(it, block, rank)) && !takes_metadata() {
                return Err((inst, "a value is used where its definition may not have run"));
            }
            continue;
        }
        for &source in cfg.predecessors(block) {
            given[source] = Some((inst, None));
        }
        let mut missing = cfg.predecessors(block).len();
        for (value, source) in body.incoming(inst).filter(|it| cfg.is_reachable(it.1)) {
            match given[source] {
                Some((phi, None)) if phi == inst => missing -= 1,
                Some(earlier) if earlier == (inst, Some(value)) => {}
                _ => return Err((inst, "the phi's blocks are not this block's predecessors")),
            }
            given[source] = Some((inst, Some(value)));
            if !is_available(value, source, u32::MAX) {
                return Err((inst, "a value is used where its definition may not have run"));
            }
        }
        if missing > 0 || block == body.entry() {
            return Err((inst, "the phi lacks a value for a predecessor"));
        }
    }
    Ok((cfg, dominators))
}

struct Typing<'a> {
    cx: &'a Context,
    body: &'a Body,
    returns: Type,
}

impl Typing<'_> {
    /// Whether `op` on `operands` can give a `ty`.
    fn holds(&self, op: Op, ty: Type, operands: &[Value]) -> bool {
        let types = &self.cx.types;
        let of = |value: Value| self.body.type_of(self.cx, value);
        let is_int = |ty| types.int_bits(ty).is_some();
        let is_pointer = |ty| types.address_space(ty).is_some();
        let is_vector = |ty| matches!(types[ty], TypeData::Vector { .. });
        let lane = |ty| types.lanes(ty).0;
        let is_mask_for = |mask, ty| {
            types.lanes(mask) == (Type::I1, types.lanes(ty).1) && is_vector(mask) == is_vector(ty)
        };
        let points_to = |pointer, ty| {
            let pointee = types.pointee(of(pointer));
            is_pointer(of(pointer)) && is_storable(self.cx, ty) && pointee.is_none_or(|it| it == ty)
        };
        let is_block = |value: Value| value.as_block().is_some();
        if (op.is_terminator() || matches!(op, Op::Store | Op::Fence)) && ty != Type::VOID {
            return false;
        }
        match (op, operands) {
            (Op::Binary(op), &[a, b]) => {
                let fits = if op.is_float() { lane(ty).is_float() } else { is_int(lane(ty)) };
                fits && of(a) == ty && of(b) == ty
            }
            (Op::FNeg, &[a]) => lane(ty).is_float() && of(a) == ty,
            (Op::ICmp(_) | Op::FCmp(_), &[a, b]) => {
                let compared = lane(of(a));
                let fits = match op {
                    Op::FCmp(_) => compared.is_float(),
                    _ => is_int(compared) || is_pointer(compared),
                };
                fits && of(a) == of(b) && is_mask_for(ty, of(a))
            }
            (Op::Cast(op), &[a]) => self.converts(op, of(a), ty),
            (Op::Select, &[c, a, b]) => {
                (of(c) == Type::I1 || is_mask_for(of(c), ty)) && of(a) == ty && of(b) == ty
            }
            (Op::Freeze | Op::NonUniform, &[a]) => of(a) == ty,
            (Op::Phi, _) => {
                let fits = |pair: &[Value]| matches!(*pair, [a, b] if of(a) == ty && is_block(b));
                is_storable(self.cx, ty) && operands.chunks(2).all(fits)
            }
            (Op::ExtractElement, &[v, i]) => is_vector(of(v)) && lane(of(v)) == ty && is_int(of(i)),
            (Op::InsertElement, &[v, a, i]) => {
                is_vector(ty) && of(v) == ty && of(a) == lane(ty) && is_int(of(i))
            }
            (Op::Shuffle, &[a, b, mask]) => {
                let shaped = types.lanes(of(mask)) == (Type::I32, types.lanes(ty).1);
                [of(a), of(mask), ty].into_iter().all(is_vector)
                    && (of(a) == of(b) && lane(of(a)) == lane(ty))
                    && (shaped && mask.as_const().is_some())
            }
            (Op::ExtractValue(index), &[a]) => types.member(of(a), index) == Some(ty),
            (Op::InsertValue(index), &[a, b]) => {
                of(a) == ty && types.member(ty, index) == Some(of(b))
            }
            (Op::Alloca(object), &[count]) => {
                is_pointer(ty) && is_storable(self.cx, object) && is_int(of(count))
            }
            (Op::Gep(source), &[base, ref indices @ ..]) => {
                let length = |ty| (lane(ty) != ty).then(|| types.lanes(ty).1);
                let mut lengths = operands.iter().filter_map(|&it| length(of(it))).peekable();
                lengths.peek().copied() == length(ty)
                    && lengths.all(|it| Some(it) == length(ty))
                    && is_pointer(lane(ty))
                    && types.address_space(lane(of(base))) == types.address_space(lane(ty))
                    && indices.iter().all(|&index| is_int(lane(of(index))))
                    && self.walks(source, indices.get(1..).unwrap_or_default())
            }
            (Op::Load, &[pointer]) => points_to(pointer, ty),
            (Op::Store, &[pointer, a]) => points_to(pointer, of(a)),
            (Op::AtomicRmw(op), &[pointer, a]) => {
                let fits = match op {
                    RmwOp::Exchange => types.bits(ty).is_some() || is_pointer(ty),
                    RmwOp::FAdd
                    | RmwOp::FSub
                    | RmwOp::FMax
                    | RmwOp::FMin
                    | RmwOp::FMaximum
                    | RmwOp::FMinimum => types.lanes(ty).0.is_float(),
                    _ => types.int_bits(ty).is_some(),
                };
                points_to(pointer, ty) && of(a) == ty && fits
            }
            (Op::CmpXchg, &[pointer, a, b]) => {
                let pair = matches!(&types[ty], TypeData::Struct { fields, .. }
                    if **fields == [of(a), Type::I1]);
                let fits = is_int(of(a)) || is_pointer(of(a));
                points_to(pointer, of(a)) && of(a) == of(b) && pair && fits
            }
            (Op::Call(callee), _) => {
                let (result, params) = types.signature(self.cx.functions[callee].ty);
                // A local value passed as metadata keeps its own type.
                let fits = |(&a, &param)| of(a) == param || param == Type::METADATA;
                result == ty
                    && operands.len() == params.len()
                    && operands.iter().zip(params).all(fits)
            }
            (Op::Dx(op, _), _) => operands.len() == op.info().class.params.len(),
            (Op::Offset(_), &[base, index]) => is_pointer(of(base)) && of(index) == Type::I32,
            (Op::Handle(_), &[index, flag]) => of(index) == Type::I32 && of(flag) == Type::I1,
            (Op::ElementPointer, [_, ..]) => is_pointer(ty),
            (Op::ElementKey(_), &[pointer]) => is_pointer(of(pointer)) && ty == Type::I32,
            (Op::OpaqueTrue | Op::Fence | Op::Unreachable, []) => true,
            (Op::Jump, &[target]) => is_block(target),
            (Op::Branch, &[c, a, b]) => of(c) == Type::I1 && is_block(a) && is_block(b),
            (Op::Switch, &[value, default, ref cases @ ..]) => {
                let fits = |pair: &[Value]| {
                    matches!(*pair, [case, target]
                        if case.as_const().is_some() && of(case) == of(value) && is_block(target))
                };
                is_int(of(value)) && is_block(default) && cases.chunks(2).all(fits)
            }
            (Op::Return, []) => self.returns == Type::VOID,
            (Op::Return, &[value]) => self.returns == of(value) && !is_block(value),
            _ => false,
        }
    }

    fn converts(&self, op: CastOp, from: Type, to: Type) -> bool {
        let types = &self.cx.types;
        let ((source, source_lanes), (target, target_lanes)) = (types.lanes(from), types.lanes(to));
        let is_int = |ty| types.int_bits(ty).is_some();
        let is_pointer = |ty| types.address_space(ty).is_some();
        let (ints, floats) =
            (is_int(source) && is_int(target), source.is_float() && target.is_float());
        let widening = types.bits(source).cmp(&types.bits(target));
        let fits = match op {
            CastOp::Trunc => ints && widening.is_gt(),
            CastOp::ZExt | CastOp::SExt => ints && widening.is_lt(),
            CastOp::FpTrunc => floats && widening.is_gt(),
            CastOp::FpExt => floats && widening.is_lt(),
            CastOp::FpToUi | CastOp::FpToSi => source.is_float() && is_int(target),
            CastOp::UiToFp | CastOp::SiToFp => is_int(source) && target.is_float(),
            CastOp::PtrToInt => is_pointer(source) && is_int(target),
            CastOp::IntToPtr => is_int(source) && is_pointer(target),
            CastOp::AddrSpace => is_pointer(source) && is_pointer(target),
            CastOp::Bitcast => {
                // Handles are copied as words while they are in memory.
                let is_handle = |ty| matches!(types[ty], TypeData::Target { .. });
                let width = |ty, lanes: u32| {
                    let word = (is_pointer(ty) || is_handle(ty)).then_some(32);
                    Some(u64::from(types.bits(ty).or(word)?) * u64::from(lanes))
                };
                let width_before = width(source, source_lanes);
                return width_before.is_some() && width_before == width(target, target_lanes);
            }
        };
        fits && source_lanes == target_lanes
    }

    /// Whether the indices of a `getelementptr` lead through `ty`.
    fn walks(&self, ty: Type, indices: &[Value]) -> bool {
        let step = |ty, index: &Value| match self.cx.types[ty] {
            TypeData::Array { element, .. } | TypeData::Vector { element, .. } => Some(element),
            _ => self
                .cx
                .types
                .member(ty, self.cx.constants.bits(index.as_const()?)?.try_into().ok()?),
        };
        indices.iter().try_fold(ty, step).is_some()
    }
}
