//! What a linker needs of a library: handles from variables, a constructor, plain parameters.

use dxilc_ir::{
    BinaryOp, CastOp, Const, ConstKind, Context, Global, GlobalVariable, Inst, InstFlags, Linkage,
    Module, Notes, Op, Result, Type, Value,
};
use dxilc_spec::{DxOp, OpType};

use crate::insert::Inserter;
use crate::metadata::NodeBuilder;
use crate::{Handles, Program, Resource};

impl Program {
    /// Gives each resource a variable, and makes every bound handle from one.
    pub(crate) fn use_resource_variables(&mut self, module: &mut Module) -> Result<()> {
        let holds_handles = self.shader_model.at_least(6, 6);
        for resource in self.resources.iter_mut() {
            declare_variable(&mut module.cx, resource, holds_handles);
        }
        let handles = Handles::new(self);
        for (_, body) in module.bodies.iter_mut() {
            Inserter::new(&mut module.cx, body).all(|inserter, inst| {
                if let Op::Dx(DxOp::CreateHandle | DxOp::CreateHandleFromBinding, _) =
                    inserter.body[inst].op
                    && let Some(handle) = handles.created(inserter.cx, inserter.body, inst)
                    && let Some(resource @ Resource { global: Some(global), .. }) = handle.resource
                {
                    create_from_variable(inserter, inst, resource, *global);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Declares `llvm.global_ctors`, through which a linker finds the constructor.
    pub(crate) fn list_constructor(&self, cx: &mut Context) {
        const LAST_PRIORITY: u32 = 65535;
        let Some(func) = self.constructor else { return };
        let bytes = cx.pointer_to(Type::I8, 0);
        let fields = [cx.i32(LAST_PRIORITY), cx.function_address(func), cx.zero(bytes)];
        let record = cx.types.tuple(&fields.map(|it| cx.constants[it].ty));
        let (name, ty) = (cx.strings.intern("llvm.global_ctors"), cx.types.array(record, 1));
        let record = cx.constants.intern(record, ConstKind::Aggregate(fields.into()));
        let initializer = Some(cx.constants.intern(ty, ConstKind::Aggregate([record].into())));
        let linkage = Linkage::Appending;
        cx.globals.push(GlobalVariable {
            initializer,
            linkage,
            ..GlobalVariable::new(name, ty, 0)
        });
    }
}

/// Pointers now lead to the caller's own copy, in words. DXC's linker would copy a `byval` one
/// again, and turn an alignment into an `llvm.assume`, which is not valid.
pub(crate) fn simplify_parameters(cx: &mut Context) {
    for func in cx.functions.keys() {
        let mut notes = cx.notes(cx.functions[func].notes).clone();
        notes.attributes.retain(|it| !["align", "byval"].contains(&&cx.strings[it.name]));
        cx.functions[func].notes = cx.intern_notes(notes);
    }
}

/// From shader model 6.6 the variable holds handles, and the symbol is a cast of its address.
fn declare_variable(cx: &mut Context, resource: &mut Resource, holds_handles: bool) {
    let Some(pointer) = resource.symbol.map(|symbol| cx.constants[symbol].ty) else { return };
    let Some(mut ty) = cx.types.pointee(pointer) else { return };
    if holds_handles {
        let handle = cx.op_type(OpType::Handle, Type::VOID);
        ty = resource.array_of(cx, handle);
    }
    // The input's own variable for a resource may still bear the plain name.
    let letter = resource.ty.class.register_letter();
    let name = cx.strings.intern(&format!("{}.{letter}{}", resource.name, resource.id));
    let global = GlobalVariable { constant: true, align: 4, ..GlobalVariable::new(name, ty, 0) };
    let global = cx.globals.push(global);
    let mut symbol = cx.global_address(global);
    if holds_handles {
        let (op, operands) = (Op::Cast(CastOp::Bitcast), [symbol].into());
        symbol = cx.constants.intern(pointer, ConstKind::Expr { op, inbounds: false, operands });
    }
    (resource.global, resource.symbol) = (Some(global), Some(symbol));
}

fn create_from_variable(inserter: &mut Inserter, inst: Inst, resource: &Resource, global: Global) {
    let &[.., register, non_uniform] = inserter.body.operands(inst) else { return };
    let (whole, address) = (inserter.cx.globals[global].ty, inserter.cx.global_address(global));
    let ty = crate::resource::innermost_element(inserter.cx, whole);
    let pointer = match ty == whole {
        true => address.into(),
        false => {
            let index = index_in_range(inserter, register, resource.binding.lower_bound);
            element_address(inserter, [whole, ty], address, index, non_uniform != Value::FALSE)
        }
    };
    let value = inserter.insert(Op::Load, ty, &[pointer]);
    inserter.body[value].set_align(4);
    inserter.change(inst, Op::Dx(DxOp::CreateHandleForLib, ty), &[value.into()]);
}

/// As an instruction, a constant index into an unbounded array would count as out of bounds.
fn element_address(
    inserter: &mut Inserter,
    [array, element]: [Type; 2],
    address: Const,
    index: Value,
    non_uniform: bool,
) -> Value {
    let (op, ty) = (Op::Gep(array), inserter.cx.pointer_to(element, 0));
    if let Some(index) = index.as_const() {
        let operands = [address, inserter.cx.i32(0), index].into();
        return inserter
            .cx
            .constants
            .intern(ty, ConstKind::Expr { op, inbounds: true, operands })
            .into();
    }
    let inst = inserter.insert(op, ty, &[address.into(), Value::ZERO, index]);
    inserter.body[inst].flags = InstFlags::INBOUNDS;
    if non_uniform {
        let one = Some(NodeBuilder::of_ints(inserter.cx, &[1]));
        inserter.body[inst].notes = inserter.cx.with_attachment(Notes::NONE, "dx.nonuniform", one);
    }
    inst.into()
}

fn index_in_range(inserter: &mut Inserter, register: Value, lower_bound: u32) -> Value {
    match inserter.number(register) {
        _ if lower_bound == 0 => register,
        Some(register) => inserter.cx.i32((register as u32).wrapping_sub(lower_bound)).into(),
        None => {
            let lower_bound = inserter.cx.i32(lower_bound).into();
            inserter.insert(Op::Binary(BinaryOp::Sub), Type::I32, &[register, lower_bound]).into()
        }
    }
}
