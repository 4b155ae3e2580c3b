//! Intrinsics that name a binding, and give its handle.

use dxilc_dxil::Binding;
use dxilc_ir::{Op, Type, Value};

use super::Call;
use crate::edit::{Editor, Values};
use crate::resources::{Declaration, Place};

pub(super) fn explicit_handle(ed: &mut Editor, call: &mut Call) -> Values {
    let [space, lower_bound, size] = range(ed, call);
    handle(ed, call, Place::Registers(Binding { space, lower_bound, size }), 3)
}

pub(super) fn implicit_handle(ed: &mut Editor, call: &mut Call) -> Values {
    let [rank, space, size] = range(ed, call);
    handle(ed, call, Place::Implicit { rank, space, size }, 3)
}

pub(super) fn heap_handle(ed: &mut Editor, call: &mut Call) -> Values {
    handle(ed, call, Place::Heap, 0)
}

/// The HLSL header's form, whose second argument says nothing that the type does not.
pub(super) fn header_heap_handle(ed: &mut Editor, call: &mut Call) -> Values {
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
    let number = call.bindings.number(declaration, ed.origin);
    ed.shape(handle_type);
    let index = ed.resize(call.scalar(index_at), Type::I32);
    Values::from_slice(&[ed.emit(Op::Handle(number), handle_type, &[index, is_non_uniform])])
}
