//! Traces a handle back to its resource.

use dxilc_ir::{Body, ConstKind, Context, Global, Inst, Op, Value, ValueKind};
use dxilc_spec::{DxOp, ResourceClass};
use smallvec::SmallVec;

use crate::resource::struct_fields;
use crate::{Program, Resource, ResourceType};

/// How many phis, selects or address computations are followed. Valid DXIL has two at most.
const MAX_STEPS: usize = 64;

/// What a handle refers to.
#[derive(Clone, Copy, Debug)]
pub struct Handle<'a> {
    /// As annotated, or else as declared.
    pub ty: ResourceType,
    /// None for a handle from a heap or a parameter.
    pub resource: Option<&'a Resource>,
    /// It comes from an element of an array variable, which DXC's shader flags do not see through.
    pub(crate) is_array_element: bool,
}

/// How code names a resource, other than by its id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    /// The fields of a `ResBind`.
    Binding([u32; 4]),
    Variable(Global),
}

/// An index of a program's resources, for finding those behind handles.
pub struct Handles<'a> {
    program: &'a Program,
    sorted: SmallVec<[(Key, &'a Resource); 16]>,
}

impl<'a> Handles<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut sorted = SmallVec::<[_; 16]>::new();
        for resource in program.resources.iter() {
            sorted.push((Key::Binding(resource.binding.fields(resource.ty.class)), resource));
            sorted.extend(resource.global.map(|global| (Key::Variable(global), resource)));
        }
        sorted.sort_by_key(|&(key, _)| key);
        Self { program, sorted }
    }

    /// What a handle refers to. Of a phi or select, the first choice counts.
    pub fn resolve(&self, cx: &Context, body: &Body, handle: Value) -> Option<Handle<'a>> {
        let inst = first_choice(body, handle).as_inst()?;
        let (Op::Dx(DxOp::AnnotateHandle, _), &[inner, properties]) =
            (body[inst].op, body.operands(inst))
        else {
            return self.created(cx, body, inst);
        };
        let ty = ResourceType::from_constant(cx, properties.as_const()?)?;
        let created = inner.as_inst().and_then(|inner| self.created(cx, body, inner));
        let unbound = Handle { ty, resource: None, is_array_element: false };
        Some(Handle { ty, ..created.unwrap_or(unbound) })
    }

    /// The handle that one of the `CreateHandle*` ops makes.
    pub(crate) fn created(&self, cx: &Context, body: &Body, inst: Inst) -> Option<Handle<'a>> {
        let Op::Dx(op, _) = body[inst].op else { return None };
        let number = |value| cx.constants.bits(first_choice(body, value).as_const()?);
        let mut is_array_element = false;
        let resource = match (op, body.operands(inst)) {
            (DxOp::CreateHandle, &[class, id, ..]) => {
                let class = ResourceClass::from_code(number(class)? as u32)?;
                self.program.resources[class].get(number(id)? as usize)?
            }
            (DxOp::CreateHandleFromBinding, &[binding, ..]) => {
                self.find(Key::Binding(struct_fields(cx, binding.as_const()?)?))?
            }
            (DxOp::CreateHandleForLib, &[loaded]) => {
                let load = loaded.as_inst().filter(|&load| body[load].op == Op::Load)?;
                let pointer = body.operands(load)[0];
                let kind = pointer.as_const().map(|constant| &cx.constants[constant].kind);
                is_array_element = !matches!(kind, Some(ConstKind::Global(_)));
                self.find(Key::Variable(variable_behind(cx, body, pointer)?))?
            }
            _ => return None,
        };
        Some(Handle { ty: resource.ty, resource: Some(resource), is_array_element })
    }

    fn find(&self, key: Key) -> Option<&'a Resource> {
        let index = self.sorted.partition_point(|&(other, _)| other < key);
        self.sorted.get(index).filter(|found| found.0 == key).map(|found| found.1)
    }
}

fn first_choice(body: &Body, mut value: Value) -> Value {
    for _ in 0..MAX_STEPS {
        match value.as_inst().map(|inst| (body[inst].op, body.operands(inst))) {
            Some((Op::Phi, &[first, ..]) | (Op::Select, &[_, first, _])) => value = first,
            _ => break,
        }
    }
    value
}

/// The variable that a pointer leads into, through address computations and casts.
pub(crate) fn variable_behind(cx: &Context, body: &Body, mut pointer: Value) -> Option<Global> {
    for _ in 0..MAX_STEPS {
        pointer = match pointer.kind() {
            ValueKind::Inst(inst) if matches!(body[inst].op, Op::Gep(_) | Op::Cast(_)) => {
                body.operands(inst)[0]
            }
            ValueKind::Const(constant) => match &cx.constants[constant].kind {
                ConstKind::Global(global) => return Some(*global),
                ConstKind::Expr { operands, .. } => (*operands.first()?).into(),
                _ => break,
            },
            _ => break,
        };
    }
    None
}
