//! Reads through locals that only hold a copy of read-only memory, as where a function takes an
//! array from a cbuffer by value. A GPU would keep such a local in slow memory of its own.

use std::ops::Range;

use dxilc_ir::{
    Block, CastOp, Cfg, Dominators, Inst, InstFlags, Op, Result, SecondaryMap, TypeData, Value,
};
use rustc_hash::FxHashMap;

use super::has_locals;
use crate::edit::{Address, Editor, is_read_only};

/// A local whose stores are all in one block, before any load.
struct LocalCopy {
    block: Block,
    /// Where the scalars come from, but for each one's constant offset.
    source: Address,
    /// The size of every scalar, and the least alignment that their loads state.
    bytes: u32,
    align: u32,
    /// The constant offset in the source for each offset in the local.
    offsets: FxHashMap<i32, i32>,
    loads: Vec<(Block, Inst)>,
}

/// Tells whether anything changed.
pub(crate) fn read_through_copies(ed: &mut Editor) -> Result<bool> {
    if !ed.optimizes() || !has_locals(ed) {
        return Ok(false);
    }
    let copies = survey(ed);
    if copies.values().all(Option::is_none) {
        return Ok(false);
    }
    let dominators = Dominators::new(ed.body, &Cfg::new(ed.body));
    let mut sources = SecondaryMap::<Inst, Option<(Address, u32)>>::new();
    for (&local, copy) in copies.iter().filter_map(|(local, copy)| Some((local, copy.as_ref()?))) {
        let mut strides = FxHashMap::default();
        let source = |&(block, load): &(Block, Inst)| {
            let address = ed.address(ed.body.operands(load)[0]);
            let fits =
                dominators.dominates(copy.block, block) && ed.bytes(ed.body[load].ty) == copy.bytes;
            let reach = reach(ed, local, address.constant)?;
            Some((load, copy.source_of(&address, reach, &mut strides).filter(|_| fits)?))
        };
        // One load that stays would keep all of the stores.
        let all: Option<Vec<_>> = copy.loads.iter().map(source).collect();
        all.into_iter()
            .flatten()
            .for_each(|(load, address)| sources[load] = Some((address, copy.align)));
    }
    if sources.is_empty() {
        return Ok(false);
    }
    ed.rewrite_all(|ed, inst| {
        let Some((Address { root, constant, terms }, align)) = &sources[inst] else {
            return ed.keep(inst);
        };
        let pointer =
            terms.iter().fold(*root, |base, &(index, scale)| ed.offset(base, index, scale));
        let (pointer, ty) = (ed.offset_bytes(pointer, *constant as u32), ed.body[inst].ty);
        let value = ed.load(ty, pointer, *align);
        ed.body.replace(inst, value);
    })?;
    Ok(true)
}

/// The bytes of a local that a variable index from `offset` may lead to. In HLSL it must stay
/// within its array, and in LLVM only within the whole.
fn reach(ed: &mut Editor, local: Value, offset: i32) -> Option<Range<i32>> {
    let (mut ty, mut start) = (ed.object_type(local)?, 0);
    while ed.target.is_clang_hlsl && matches!(ed.cx.types[ty], TypeData::Struct { .. }) {
        let (index, field) = ed.member_at(ty, u32::try_from(offset - start).ok()?)?;
        (ty, start) = (ed.cx.types.member(ty, index)?, start + field as i32);
    }
    Some(start..start + ed.size(ty) as i32)
}

/// Each local that is used at all, with what it is a copy of.
fn survey(ed: &mut Editor) -> FxHashMap<Value, Option<LocalCopy>> {
    let mut copies = FxHashMap::<Value, Option<LocalCopy>>::default();
    let places = |&block: &Block| ed.body.blocks[block].iter().map(move |&inst| (block, inst));
    for (block, inst) in ed.body.layout.iter().flat_map(places).collect::<Vec<_>>() {
        let (op, flags) = (ed.body[inst].op, ed.body[inst].flags);
        if matches!(op, Op::Offset(_) | Op::Cast(CastOp::AddrSpace) | Op::Binary(_)) {
            continue;
        }
        for (index, &operand) in ed.operands(inst).iter().enumerate() {
            let Some(address) = ed.is_reference(ed.ty(operand)).then(|| ed.address(operand)) else {
                continue;
            };
            if !ed.is_local(address.root) {
                continue;
            }
            let copy = match (op, copies.remove(&address.root)) {
                _ if index > 0 || flags.contains(InstFlags::VOLATILE) => None,
                (Op::Store, None) => with_store(ed, None, block, inst, &address),
                (Op::Store, Some(Some(copy))) => with_store(ed, Some(copy), block, inst, &address),
                (Op::Load, Some(Some(mut copy))) => {
                    copy.loads.push((block, inst));
                    Some(copy)
                }
                _ => None,
            };
            copies.insert(address.root, copy);
        }
    }
    copies
}

fn with_store(
    ed: &mut Editor,
    copy: Option<LocalCopy>,
    block: Block,
    store: Inst,
    address: &Address,
) -> Option<LocalCopy> {
    let load = ed.body.operands(store)[1].as_inst()?;
    let (Op::Load, true) = (ed.body[load].op, is_read_only(ed, load)) else { return None };
    let (mut source, width) = (ed.address(ed.body.operands(load)[0]), ed.width(ed.body[load].ty));
    let (offset, bytes) = (std::mem::take(&mut source.constant), width / 8);
    let is_aligned = |offset: u32| matches!(width, 16 | 32 | 64) && offset.is_multiple_of(bytes);
    let is_plain_bytes =
        ed.element_shape(source.root).is_none_or(|it| !it.is_rearranged && !it.ty.kind.is_typed());
    let (offsets, loads) = Default::default();
    let mut copy = copy.unwrap_or(LocalCopy {
        block,
        source: source.clone(),
        bytes,
        align: bytes,
        offsets,
        loads,
    });
    let fits = (copy.block, &copy.source, copy.bytes) == (block, &source, bytes)
        && copy.loads.is_empty()
        && address.terms.is_empty()
        && is_aligned(address.constant as u32 | offset as u32 | source.step())
        && is_plain_bytes;
    copy.align = copy.align.min(ed.body[load].align().unwrap_or(bytes));
    copy.offsets.insert(address.constant, offset);
    fits.then_some(copy)
}

impl LocalCopy {
    /// Where the scalar at an address in the local came from. `strides` remembers, for a step and
    /// a first offset, how far apart those scalars lie in the source, if they do so evenly.
    fn source_of(
        &self,
        address: &Address,
        reach: Range<i32>,
        strides: &mut FxHashMap<(i32, i32), Option<i32>>,
    ) -> Option<Address> {
        let mut source = self.source.clone();
        let step = i32::try_from(address.step()).ok()?;
        if step == 0 {
            source.constant = *self.offsets.get(&address.constant)?;
            return Some(source);
        }
        let within = address.constant.checked_sub(reach.start)?;
        let first = reach.start + within.rem_euclid(step);
        let start = *self.offsets.get(&first)?;
        let stride = (*strides.entry((step, first)).or_insert_with(|| {
            let stride = self.offsets.get(&first.checked_add(step)?)?.checked_sub(start)?;
            let mut places = (0i32..).zip((first..reach.end).step_by(step as usize));
            let expected = |index: i32| index.checked_mul(stride)?.checked_add(start);
            let is_even = places.all(|(index, at)| {
                self.offsets.get(&at).is_some_and(|&it| Some(it) == expected(index))
            });
            (is_even && stride > 0).then_some(stride)
        }))?;
        source.constant = within.div_euclid(step).checked_mul(stride)?.checked_add(start)?;
        for &(index, scale) in &address.terms {
            source.terms.push((index, (scale / step as u32).checked_mul(stride as u32)?));
        }
        Some(source)
    }
}
