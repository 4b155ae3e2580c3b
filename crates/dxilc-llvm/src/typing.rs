//! What LLVM's formats leave out or pack together, worked out the same way for text and bitcode.

use dxilc_ir::{
    Block, Body, CastOp, Const, ConstKind, Context, Inst, InstData, InstFlags, Op, Ordering,
    Origin, PackedOption, SecondaryMap, Type, TypeData, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The type of a `getelementptr`. `index_of` gives an operand's type and, if constant, its bits.
pub(crate) fn gep_type<T: Copy>(
    cx: &mut Context,
    source: Type,
    operands: &[T],
    describe: impl Fn(&Context, T) -> (Type, Option<u64>),
) -> Option<Type> {
    let base = cx.types.lanes(describe(cx, *operands.first()?).0).0;
    let mut pointer = base;
    if cx.typed_pointers {
        let step = |ty, &index| match cx.types[ty] {
            TypeData::Array { element, .. } | TypeData::Vector { element, .. } => Some(element),
            _ => cx.types.member(ty, describe(cx, index).1?.try_into().ok()?),
        };
        let target = operands.iter().skip(2).try_fold(source, step)?;
        pointer = cx.pointer_to(target, cx.types.address_space(base)?);
    }
    let mut types = operands.iter().map(|&operand| describe(cx, operand).0);
    let vector = types.find(|&ty| matches!(cx.types[ty], TypeData::Vector { .. }));
    Some(vector.map_or(pointer, |shape| cx.types.with_lanes_of(shape, pointer)))
}

/// Describes a constant for [`gep_type`].
pub(crate) fn describe_constant(cx: &Context, constant: Const) -> (Type, Option<u64>) {
    (cx.constants[constant].ty, cx.constants.bits(constant))
}

/// Describes a value for [`gep_type`].
pub(crate) fn describe_value(cx: &Context, body: &Body, value: Value) -> (Type, Option<u64>) {
    (body.type_of(cx, value), value.as_const().and_then(|it| cx.constants.bits(it)))
}

/// An aggregate constant, in LLVM's canonical form.
pub(crate) fn aggregate(cx: &mut Context, ty: Type, members: &[Const]) -> Const {
    let all = |test: fn(&ConstKind) -> bool| members.iter().all(|&it| test(&cx.constants[it].kind));
    let kind = if all(|kind| matches!(kind, ConstKind::Null | ConstKind::Bits(0))) {
        ConstKind::Null
    } else if all(|kind| *kind == ConstKind::Undef) {
        ConstKind::Undef
    } else {
        ConstKind::Aggregate(members.into())
    };
    cx.constants.intern(ty, kind)
}

/// The value of a signed integer of up to 64 bits.
pub(crate) fn sign_extend(bits: u64, width: u32) -> i64 {
    let unused = 64 - width.clamp(1, 64);
    (bits << unused) as i64 >> unused
}

/// An integer constant from two's complement words, lowest first, the last of which extends.
pub(crate) fn integer(cx: &mut Context, ty: Type, bits: u32, words: &[u64], fill: u64) -> Const {
    let word = |index: usize| words.get(index).copied().unwrap_or(fill);
    if bits <= 64 {
        return cx.int(ty, word(0));
    }
    let mut words: Box<[u64]> = (0..bits.div_ceil(64) as usize).map(word).collect();
    words[words.len() - 1] &= u64::MAX >> (bits.wrapping_neg() % 64);
    cx.constants.intern(ty, ConstKind::Wide(words))
}

/// Turns an `extractvalue` or `insertvalue` with a path into a chain. Appends all of it but the
/// last step, whose op and type it returns, leaving that step's operands in `operands`.
pub(crate) fn member_access(
    cx: &Context,
    body: &mut Body,
    block: &mut Vec<Inst>,
    origin: Origin,
    operands: &mut [Value],
    path: &[u32],
) -> Option<(Op, Type)> {
    let (&last, outer) = path.split_last()?;
    let mut append = |body: &mut Body, op, ty, operands: &[Value]| {
        let inst = body.create(InstData::new(op, ty, origin), operands);
        block.push(inst);
        Value::from(inst)
    };
    let mut wholes = SmallVec::<[Value; 4]>::new();
    let mut whole = operands[0];
    for &index in outer {
        let ty = cx.types.member(body.type_of(cx, whole), index)?;
        wholes.push(whole);
        whole = append(body, Op::ExtractValue(index), ty, &[whole]);
    }
    operands[0] = whole;
    let mut ty = body.type_of(cx, whole);
    if operands.len() == 1 {
        return Some((Op::ExtractValue(last), cx.types.member(ty, last)?));
    }
    let mut op = Op::InsertValue(last);
    for (&whole, &index) in wholes.iter().zip(outer).rev() {
        operands[1] = append(body, op, ty, operands);
        (operands[0], op, ty) = (whole, Op::InsertValue(index), body.type_of(cx, whole));
    }
    Some((op, ty))
}

/// The conversion that a cast stands for. Clang resizes the lanes of a `bool` matrix with an
/// `addrspacecast`, which is not valid IR but has only one meaning.
pub(crate) fn intended_cast(cx: &Context, op: CastOp, from: Type, to: Type) -> CastOp {
    let lane_bits = |ty| cx.types.int_bits(cx.types.lanes(ty).0);
    match (op == CastOp::AddrSpace).then(|| lane_bits(from).zip(lane_bits(to))).flatten() {
        Some((from, to)) if from > to => CastOp::Trunc,
        Some(_) => CastOp::ZExt,
        None => op,
    }
}

/// The strongest ordering that a failed `cmpxchg` of this ordering may have.
pub(crate) fn failure_ordering(success: Ordering) -> Ordering {
    match success {
        Ordering::Release => Ordering::Monotonic,
        Ordering::AcqRel => Ordering::Acquire,
        other => other,
    }
}

/// The flags that LLVM 3.7 has for an instruction.
///
/// Its one flag for reassociating, `fast`, implies all others; clang's fast math is all but
/// `contract`, which DXIL allows wherever `dx.precise` does not forbid it.
pub(crate) fn llvm_3_7_flags(data: &InstData) -> InstFlags {
    let modern = InstFlags::REASSOC | InstFlags::CONTRACT | InstFlags::APPROX_FUNC;
    match data.op {
        Op::Binary(_) | Op::FCmp(_)
            if data.flags.contains(InstFlags::FAST - InstFlags::CONTRACT) =>
        {
            data.flags | InstFlags::FAST
        }
        Op::Binary(_) | Op::FCmp(_) => data.flags - modern,
        _ => data.flags - InstFlags::FAST,
    }
}

/// The edges of a body. LLVM's formats list a phi's value once for each edge, the IR need not.
pub(crate) struct Edges {
    /// How many edges join a source and a target, where that is more than one.
    parallel: FxHashMap<(Block, Block), usize>,
    /// The phi that has last listed each source.
    listed: SecondaryMap<Block, PackedOption<Inst>>,
}

impl Edges {
    pub(crate) fn new(body: &Body) -> Self {
        let mut parallel = FxHashMap::default();
        for &source in &body.layout {
            let Some(&last) = body.blocks[source].last() else { continue };
            let operands = body.operands(last);
            if body[last].op == Op::Switch || matches!(operands, [_, a, b] if a == b) {
                for target in operands.iter().filter_map(|operand| operand.as_block()) {
                    *parallel.entry((source, target)).or_insert(0) += 1;
                }
            }
        }
        Self { parallel, listed: SecondaryMap::new() }
    }

    /// The values of a phi in `block`, once for each edge.
    pub(crate) fn incoming(
        &mut self,
        body: &Body,
        block: Block,
        phi: Inst,
    ) -> SmallVec<[(Value, Block); 8]> {
        let mut edges = SmallVec::new();
        for (value, source) in body.incoming(phi) {
            if std::mem::replace(&mut self.listed[source], phi.into()) != phi.into() {
                let count = self.parallel.get(&(source, block)).map_or(1, |&count| count);
                edges.extend(std::iter::repeat_n((value, source), count));
            }
        }
        edges
    }
}
