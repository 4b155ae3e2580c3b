//! Locals, statics and groupshared variables as memory: flat arrays of one scalar type each.

use dxilc_ir::{ConstKind, Func, Inst, InstFlags, Op, Result, Type, Value};
use rustc_hash::FxHashMap;

use super::Access;
use super::array::Array;
use super::storage::{Object, Use, plan};
use crate::edit::{Address, Census, Editor, gcd, within_step};
use crate::trace::Move;

/// Where resources seem to lie, apart from `null` and from all variables.
const FIRST_RESOURCE_ADDRESS: u32 = 1 << 30;
/// How far apart bindings seem to lie, and the resources of one array.
const BINDING_DISTANCE: u32 = 1 << 24;
const ARRAY_DISTANCE: u32 = 1 << 20;

/// First [`Self::survey`] each function, then lower each.
#[derive(Default)]
pub(crate) struct Objects {
    /// By root and, unless that is a constant, by the number of its function.
    all: FxHashMap<(Value, u32), Object>,
    surveyed: u32,
    /// The function that is being lowered, counted from one.
    current: u32,
    locals: Vec<Inst>,
    pub(super) moves: Vec<Move>,
    next_address: u32,
    /// Of the objects that have their arrays.
    total_bytes: usize,
}

fn key(root: Value, function: u32) -> (Value, u32) {
    (root, if root.as_const().is_some() { 0 } else { function })
}

impl Objects {
    pub(crate) fn survey(&mut self, ed: &mut Editor, func: Func) -> Result<()> {
        self.surveyed += 1;
        for (index, &param) in ed.body.params.iter().enumerate() {
            if ed.cx.types.address_space(ed.body[param].ty) == Some(0) {
                let stated_size = dxilc_dxil::bytes_behind(ed.cx, ed.layouts, func, index);
                let object = Object { escapes: true, stated_size, ..Object::default() };
                self.all.insert((param.into(), self.surveyed), object);
            }
        }
        if !ed.has(Census::VARIABLES) {
            return Ok(());
        }
        let entry = ed.body.entry();
        for (block, &inst) in ed
            .body
            .layout
            .iter()
            .flat_map(|&it| ed.body.blocks[it].iter().map(move |inst| (it, inst)))
        {
            let op = ed.body[inst].op;
            let passed =
                ed.body.operands(inst).iter().filter(|_| matches!(op, Op::Call(_) | Op::Return));
            for &pointer in passed.filter(|&&it| ed.is_reference(ed.ty(it))) {
                self.all.entry(key(ed.address(pointer).root, self.surveyed)).or_default().escapes =
                    true;
            }
            let Some(Access { address, ty, align, .. }) = Access::of(ed, inst) else { continue };
            if ed.element_handle(address.root).is_some() {
                continue;
            }
            let object = self.all.entry(key(address.root, self.surveyed)).or_default();
            object.step = gcd(object.step, address.step());
            // Until it is written a local holds anything, but a static holds its first value.
            let comes_first = address.root.as_inst().is_some()
                || (block == entry
                    && !ed.target.is_library()
                    && object.uses.last().is_none_or(|it| it.fills_with.is_some()));
            let stored = ed.body.operands(inst).get(1).and_then(|it| it.as_const());
            object.uses.push(Use {
                constant: address.constant,
                ty,
                align,
                is_read: op != Op::Store,
                is_written: op != Op::Load,
                is_atomic: !matches!(op, Op::Load | Op::Store),
                fills_with: stored
                    .filter(|_| op == Op::Store && address.terms.is_empty() && comes_first),
            });
        }
        ed.check()
    }

    pub(super) fn start_function(&mut self) {
        self.current += 1;
    }

    pub(super) fn take_locals(&mut self) -> Vec<Inst> {
        std::mem::take(&mut self.locals)
    }

    /// The array that holds the byte at an address.
    fn array(&mut self, ed: &mut Editor, address: &Address) -> Option<Array> {
        let object = self.all.get_mut(&key(address.root, self.current))?;
        if object.arrays.is_empty() {
            object.arrays = plan(ed, address.root, object, &mut self.locals, &mut self.total_bytes);
            let unchanged = object.arrays.iter().filter(|it| it.element == it.unit);
            self.moves.extend(unchanged.filter(|_| !ed.body.trace.marks.is_empty()).filter_map(
                |it| {
                    Some(Move {
                        local: address.root,
                        array: it.variable?,
                        start: it.start,
                        step: it.step,
                    })
                },
            ));
        }
        let start = within_step(address.constant, object.arrays.first()?.step);
        let index = object.arrays.partition_point(|array| array.start <= start);
        object.arrays.get(index.checked_sub(1)?).copied()
    }

    pub(super) fn lower(&mut self, ed: &mut Editor, access: &Access) {
        // A merge with `null` leaves an access on a path that the shader must not take.
        if access
            .address
            .root
            .as_const()
            .is_some_and(|it| ed.cx.constants[it].kind == ConstKind::Null)
        {
            let nothing = ed.poison(access.ty);
            return ed.body.replace(access.inst, nothing);
        }
        let Some(mut array) = self.array(ed, &access.address) else {
            ed.refuse(access.ty, "this pointer does not lead to any variable or resource");
            return;
        };
        array.is_volatile = ed.body[access.inst].flags.contains(InstFlags::VOLATILE);
        super::lower(ed, &mut array, access);
    }

    /// Keeps a call or a return, with each pointer to the array that now stands in its place.
    pub(super) fn pass_pointers(&mut self, ed: &mut Editor, inst: Inst) {
        for (index, pointer) in ed.operands(inst).into_iter().enumerate() {
            if ed.is_reference(ed.ty(pointer)) {
                let address = ed.address(pointer);
                let element = self.array(ed, &address).and_then(|array| array.variable);
                let cause = "a resource cannot pass to or from another library";
                let element = element.unwrap_or_else(|| ed.refuse(ed.ty(pointer), cause));
                ed.body.operands_mut(inst)[index] = element;
            }
        }
        ed.keep(inst);
    }

    /// A number for a pointer, such that comparisons and differences come out right.
    pub(super) fn pointer_bits(&mut self, ed: &mut Editor, pointer: Value) -> Value {
        let address = ed.address(pointer);
        let offset = ed.offset_in(&address, 1);
        if let Some((Op::ElementPointer, &[handle, index, ..])) = ed.definition(address.root) {
            let stride = ed.shape_of(handle).contents.map_or(1, |it| ed.size(it));
            let Some((Op::Handle(binding), &[place, _])) = ed.definition(handle) else {
                return ed.refuse(Type::I32, "this resource is not initialized from any binding");
            };
            let start = FIRST_RESOURCE_ADDRESS.wrapping_add(binding.wrapping_mul(BINDING_DISTANCE));
            let start = build!(ed, (add (mul place ARRAY_DISTANCE) start));
            return build!(ed, (add (add (mul index stride) offset) start));
        }
        let Some(ty) = ed.object_type(address.root) else { return offset };
        let object = self.all.entry(key(address.root, self.current)).or_default();
        let start = *object.first_address.get_or_insert_with(|| {
            let start = self.next_address.wrapping_add(256);
            self.next_address = start.wrapping_add(ed.size(ty) | 255).wrapping_add(1);
            start
        });
        ed.add(offset, start)
    }
}
