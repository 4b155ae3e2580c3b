//! Handles: from the intrinsics that name a binding to DXIL's resources and handle ops.

mod lower;
mod registers;
mod shape;

use dxilc_dxil::Binding;
use dxilc_ir::{Global, Op, Origin, Type, Value};
use rustc_hash::FxHashMap;

pub(crate) use self::lower::{HandleMaker, Handles};
pub(crate) use self::shape::{Shape, Shapes};
use crate::edit::{Editor, Values};
use crate::intrinsics::Call;

/// Where the descriptors of a resource are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Registers(Binding),
    /// Registers that we choose, in the order of `rank`.
    Implicit {
        rank: u32,
        space: u32,
        size: u32,
    },
    Heap,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Declaration {
    place: Place,
    handle_type: Type,
    name: Option<Global>,
}

/// The resources that a module names. [`Op::Handle`] numbers them.
#[derive(Default)]
pub(crate) struct Bindings {
    all: Vec<(Declaration, Origin)>,
    numbers: FxHashMap<Declaration, u32>,
}

pub(crate) fn explicit_handle(ed: &mut Editor, call: &mut Call) -> Values {
    let [space, lower_bound, size] = range(ed, call);
    handle(ed, call, Place::Registers(Binding { space, lower_bound, size }), 3)
}

pub(crate) fn implicit_handle(ed: &mut Editor, call: &mut Call) -> Values {
    let [rank, space, size] = range(ed, call);
    handle(ed, call, Place::Implicit { rank, space, size }, 3)
}

pub(crate) fn heap_handle(ed: &mut Editor, call: &mut Call) -> Values {
    handle(ed, call, Place::Heap, 0)
}

/// The HLSL header's form, whose second argument says nothing that the type does not.
pub(crate) fn header_heap_handle(ed: &mut Editor, call: &mut Call) -> Values {
    call.arguments = &call.arguments[..1];
    heap_handle(ed, call)
}

/// The first three arguments, of which the last is a size.
fn range(ed: &mut Editor, call: &Call) -> [u32; 3] {
    let [Some(first), Some(second), Some(size)] = [0, 1, 2].map(|it| ed.bits(call.scalar(it)))
    else {
        ed.refuse(Type::I32, "the register, space and range size of a resource must be constant");
        return [0, 0, 1];
    };
    // LLVM 22 writes -1 for an unbounded range, and LLVM 23 writes 0.
    [first as u32, second as u32, if size == 0 { Binding::UNBOUNDED } else { size as u32 }]
}

/// After the index may come a name and, in LLVM 21, a non-uniform flag.
fn handle(ed: &mut Editor, call: &mut Call, place: Place, index_at: usize) -> Values {
    let &[handle_type] = call.results else { return Values::new() };
    let rest = || call.arguments[index_at + 1..].iter().map(|lanes| lanes[0]);
    let is_non_uniform = rest().find(|&it| ed.ty(it) == Type::I1).unwrap_or(Value::FALSE);
    let declaration = Declaration { place, handle_type, name: rest().find_map(|it| ed.global(it)) };
    let Bindings { all, numbers } = call.bindings;
    let number = *numbers.entry(declaration).or_insert_with(|| {
        all.push((declaration, ed.origin));
        all.len() as u32 - 1
    });
    ed.shape(handle_type);
    let index = ed.resize(call.scalar(index_at), Type::I32);
    Values::from_slice(&[ed.emit(Op::Handle(number), handle_type, &[index, is_non_uniform])])
}
