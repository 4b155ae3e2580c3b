//! Value numbering, for blocks visited in a preorder of the dominator tree.
//!
//! In that order every store on a forward path to a block is visited before it. So one clock tells
//! whether memory has changed since a load, provided that loop headers count as changing all of it.

use std::hash::{BuildHasher, Hash, Hasher};

use dxilc_ir::{Block, Body, Context, Dominators, Inst, InstFlags, Op, Ordering, Type, Value};
use dxilc_spec::{Effects, OpTraits, OpType};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::effects::{Region, region_of, region_read};

#[derive(Clone, Copy)]
struct Seen<T> {
    what: T,
    block: Block,
    time: u32,
}

#[derive(Clone, Copy, Default)]
struct RegionState {
    written_at: u32,
    /// The last store, until something may have read it.
    unread: Option<Seen<Inst>>,
}

pub(crate) struct Numbering {
    pub dominators: Dominators,
    computed: HashTable<(u32, Seen<Inst>)>,
    /// What a load of a pointer would give.
    contents: FxHashMap<(Value, Type), Seen<Value>>,
    regions: FxHashMap<Region, RegionState>,
    now: u32,
    all_written_at: u32,
}

impl Numbering {
    pub(crate) fn new(dominators: Dominators, capacity: usize) -> Self {
        let (computed, contents, regions) =
            (HashTable::with_capacity(capacity), <_>::default(), <_>::default());
        Self { dominators, computed, contents, regions, now: 0, all_written_at: 0 }
    }

    pub(crate) fn forget_memory(&mut self) {
        self.now += 1;
        self.all_written_at = self.now;
    }

    /// An earlier value that equals `inst`, if there is one; else takes note of it.
    pub(crate) fn visit(
        &mut self,
        cx: &Context,
        body: &mut Body,
        block: Block,
        inst: Inst,
    ) -> Option<Value> {
        let region = match body[inst].op {
            Op::Load | Op::Store | Op::AtomicRmw(_) | Op::CmpXchg => {
                return self.visit_access(cx, body, block, inst);
            }
            Op::Dx(op, _) => match op.info() {
                info if info.effects == Effects::None => Region::ReadOnly,
                info if info.traits.contains(OpTraits::WAVE) && info.effects == Effects::Writes => {
                    return None;
                }
                info if info.effects == Effects::Reads => region_read(cx, body, inst, op),
                info if info.class.params.first().is_some_and(|it| it.1 == OpType::Handle) => {
                    return self.write(Region::Device, None);
                }
                _ => return self.write_anything(),
            },
            Op::Call(_) | Op::Fence => return self.write_anything(),
            Op::Binary(op) if op.is_commutative() => {
                // Constants sort after instructions, so they stay on the right.
                body.operands_mut(inst).sort_unstable();
                Region::ReadOnly
            }
            op if op.is_terminator() || matches!(op, Op::Alloca(_)) => return None,
            _ => Region::ReadOnly,
        };
        let valid_from = self.last_write(region);
        let key = |inst: Inst| (body[inst].op, body[inst].ty, body.operands(inst));
        let mut hasher = FxBuildHasher.build_hasher();
        body[inst].op.hash(&mut hasher);
        body.operands(inst).iter().for_each(|operand| operand.hash(&mut hasher));
        let hash = (hasher.finish() >> 16) as u32;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let seen = Seen { what: inst, block, time: self.now };
        let is_equal = |it: &(u32, Seen<Inst>)| it.0 == hash && key(it.1.what) == key(inst);
        match self.computed.entry(spread(hash), is_equal, |it| spread(it.0)) {
            Entry::Vacant(entry) => _ = entry.insert((hash, seen)),
            Entry::Occupied(mut entry) => {
                let earlier = entry.get().1;
                if earlier.time >= valid_from && self.dominators.dominates(earlier.block, block) {
                    let (old, new) = (body[earlier.what].flags, body[inst].flags);
                    body[earlier.what].flags = (old & new) | ((old | new) & InstFlags::PRECISE);
                    return Some(earlier.what.into());
                }
                entry.get_mut().1 = seen;
            }
        }
        None
    }

    fn last_write(&self, region: Region) -> u32 {
        match region {
            Region::ReadOnly => 0,
            _ => self.regions.get(&region).map_or(0, |it| it.written_at).max(self.all_written_at),
        }
    }

    fn write_anything(&mut self) -> Option<Value> {
        self.forget_memory();
        None
    }

    fn write(&mut self, region: Region, unread: Option<(Inst, Block)>) -> Option<Value> {
        self.now += 1;
        let unread = unread.map(|(what, block)| Seen { what, block, time: self.now });
        self.regions.insert(region, RegionState { written_at: self.now, unread });
        None
    }

    fn visit_access(
        &mut self,
        cx: &Context,
        body: &mut Body,
        block: Block,
        inst: Inst,
    ) -> Option<Value> {
        let (data, pointer) = (body[inst], body.operands(inst)[0]);
        let is_plain =
            data.ordering == Ordering::NotAtomic && !data.flags.contains(InstFlags::VOLATILE);
        let Some(region) = region_of(cx, body, pointer).filter(|_| is_plain) else {
            return self.write_anything();
        };
        match (data.op, body.operands(inst), region) {
            (Op::Load, ..) => {
                let is_valid = |it: &&Seen<Value>| {
                    it.time >= self.last_write(region) && self.dominators.dominates(it.block, block)
                };
                if let Some(known) = self.contents.get(&(pointer, data.ty)).filter(is_valid) {
                    return Some(known.what);
                }
                self.contents
                    .insert((pointer, data.ty), Seen { what: inst.into(), block, time: self.now });
                self.regions.entry(region).and_modify(|state| state.unread = None);
            }
            // A resource may convert what is stored, or drop it.
            (Op::Store, &[_, value], Region::Variable(_)) => {
                let ty = body.type_of(cx, value);
                let earlier = self.regions.get(&region).and_then(|state| state.unread);
                if let Some(earlier) =
                    earlier.filter(|it| it.block == block && it.time >= self.all_written_at)
                    && let &[old_pointer, old] = body.operands(earlier.what)
                    && (old_pointer, body.type_of(cx, old)) == (pointer, ty)
                {
                    body.remove(earlier.what);
                }
                self.write(region, Some((inst, block)));
                self.contents.insert((pointer, ty), Seen { what: value, block, time: self.now });
            }
            _ => return self.write(region, None),
        }
        None
    }
}
