//! Declares the resources that the code uses, and makes their handles as the shader model wants.

use dxilc_dxil::{Binding, Program, Resource, ResourceType};
use dxilc_ir::{ConstKind, Context, Global, Inst, Op, Result, SecondaryMap, Type, Value};
use dxilc_spec::{DxOp, OpTraits, OpType, ResourceClass, SamplerKind};
use rustc_hash::FxHashMap;

use super::{Bindings, Place, registers};
use crate::edit::{Census, Editor};

/// A binding that the code uses.
#[derive(Clone, Copy)]
struct Used {
    ty: ResourceType,
    contents: Option<Type>,
    /// It stands for any number of resources of one type.
    is_in_heap: bool,
    /// Whether its counter goes up, if it is moved at all.
    counts_up: Option<bool>,
    /// Its id and registers, unless it is in a heap.
    declared: Option<(u32, Binding)>,
}

/// First [`Self::survey`] each function, then [`Self::declare`], then use a [`Self::maker`] for each.
pub(crate) struct Handles<'a> {
    bindings: &'a Bindings,
    used: Vec<Option<Used>>,
}

impl<'a> Handles<'a> {
    pub(crate) fn new(bindings: &'a Bindings) -> Self {
        Self { bindings, used: vec![None; bindings.all.len()] }
    }

    /// Notes which resources a function uses, and what their types do not tell.
    pub(crate) fn survey(&mut self, ed: &mut Editor) -> Result<()> {
        let is_relevant = |&inst: &Inst| match ed.body[inst].op {
            Op::Dx(op, _) => op.info().class.params.iter().any(|param| param.1 == OpType::Handle),
            op => matches!(op, Op::Handle(_)),
        };
        for inst in ed.body.insts().filter(is_relevant).collect::<Vec<_>>() {
            ed.origin = ed.body[inst].origin;
            let Op::Dx(op, _) = ed.body[inst].op else {
                self.usage(ed, inst.into());
                continue;
            };
            for (index, param) in op.info().class.params.iter().enumerate() {
                if param.1 == OpType::Handle {
                    self.survey_operand(ed, inst, op, index);
                }
            }
        }
        ed.check()
    }

    fn usage(&mut self, ed: &mut Editor, handle: Value) -> Option<&mut Used> {
        let (Op::Handle(number), _) = ed.definition(handle)? else { return None };
        Some(self.used[number as usize].get_or_insert_with(|| {
            let shape = ed.shape_of(handle);
            let is_in_heap = self.bindings.all[number as usize].0.place == Place::Heap;
            Used {
                ty: shape.ty,
                contents: shape.contents,
                is_in_heap,
                counts_up: None,
                declared: None,
            }
        }))
    }

    fn survey_operand(&mut self, ed: &mut Editor, inst: Inst, op: DxOp, index: usize) {
        let Some(used) = self.usage(ed, ed.body.operands(inst)[index]) else {
            ed.refuse(Type::I32, "this resource is not initialized from any binding");
            return;
        };
        // Clang gives comparison samplers the type of plain ones.
        if used.ty.class == ResourceClass::Sampler
            && op.info().traits.contains(OpTraits::COMPARISON)
        {
            used.ty.sampler_kind = SamplerKind::Comparison;
        }
        if matches!(op, DxOp::CBufferLoad | DxOp::CBufferLoadLegacy) {
            let is_narrow = matches!(ed.body[inst].op, Op::Dx(_, ty) if ed.width(ty) == 16);
            if used.ty.class != ResourceClass::CBuffer {
                ed.refuse(Type::I32, "only a cbuffer can be read by rows");
            } else if is_narrow && !ed.target.has_16_bit_integers {
                ed.refuse(Type::I32, "a row of 16-bit values needs the flag `dx.nativelowprec`");
            }
        }
        if op == DxOp::BufferUpdateCounter {
            used.ty.has_counter = true;
            let Some(step) = ed.bits(ed.body.operands(inst)[1]) else {
                ed.refuse(Type::I32, "a counter must be moved by a constant");
                return;
            };
            let is_up = step as i8 > 0;
            if *used.counts_up.get_or_insert(is_up) != is_up && !used.is_in_heap {
                ed.refuse(Type::I32, "a buffer's counter may go up or down, but not both");
            }
        }
    }

    /// Adds the resources to the program.
    pub(crate) fn declare(&mut self, cx: &Context, program: &mut Program) -> Result<()> {
        let (mut resources, mut users) = (Vec::new(), Vec::new());
        for (&(declaration, origin), used) in self.bindings.all.iter().zip(&mut self.used) {
            let Some(used) = used else { continue };
            let (binding, rank) = match declaration.place {
                Place::Registers(binding) => (binding, None),
                Place::Implicit { rank, space, size } => {
                    (Binding { space, lower_bound: 0, size }, Some(rank))
                }
                Place::Heap => continue,
            };
            let name = declaration.name.map(|name| text(cx, name)).unwrap_or_default();
            let plain = Resource::new(name, binding, used.ty);
            resources.push((Resource { contents: used.contents, origin, ..plain }, rank));
            users.push(used);
        }
        registers::assign(&mut resources)?;
        for ((resource, _), used) in resources.into_iter().zip(users) {
            let binding = resource.binding;
            used.declared = Some((program.resources.push(resource), binding));
        }
        Ok(())
    }

    pub(crate) fn maker(&self, ed: &Editor) -> HandleMaker<'_> {
        let varying =
            if ed.has(Census::NON_UNIFORM) { varying_values(ed) } else { SecondaryMap::new() };
        HandleMaker {
            used: &self.used,
            varying,
            constants: FxHashMap::default(),
            hoisted: Vec::new(),
        }
    }
}

/// Makes the handles of one function.
pub(crate) struct HandleMaker<'a> {
    used: &'a [Option<Used>],
    varying: SecondaryMap<Inst, bool>,
    constants: FxHashMap<(u32, Value), Value>,
    /// The code for handles at constant indices, which belongs at the start of the function.
    pub hoisted: Vec<Inst>,
}

impl HandleMaker<'_> {
    /// Keeps an instruction, unless it is a handle or a marker.
    #[inline]
    pub(crate) fn visit(&mut self, ed: &mut Editor, inst: Inst) {
        let value = match (ed.body[inst].op, ed.body.operands(inst)) {
            (Op::NonUniform, &[value]) => value,
            (Op::Handle(number), &[index, is_marked]) => {
                self.make(ed, number, index, is_marked != Value::FALSE || self.varying[inst])
            }
            _ => return ed.keep(inst),
        };
        ed.body.replace(inst, value);
    }

    fn make(&mut self, ed: &mut Editor, number: u32, index: Value, is_non_uniform: bool) -> Value {
        let Some(used) = &self.used[number as usize] else { return index };
        let is_single = used.declared.is_some_and(|it| it.1.size == 1);
        let index = if is_single { Value::ZERO } else { index };
        if index.as_const().is_none() {
            return create(ed, used, index, is_non_uniform);
        }
        *self.constants.entry((number, index)).or_insert_with(|| {
            let start = ed.body.blocks[ed.block].len();
            let handle = create(ed, used, index, false);
            self.hoisted.extend(ed.body.blocks[ed.block].drain(start..));
            handle
        })
    }
}

/// The text in a variable, up to its first zero.
fn text(cx: &Context, variable: Global) -> String {
    let contents = cx.globals[variable].initializer.map(|it| &cx.constants[it].kind);
    let Some(ConstKind::Aggregate(bytes)) = contents else { return String::new() };
    let bytes = bytes.iter().map_while(|&it| cx.constants.bits(it).filter(|&byte| byte != 0));
    String::from_utf8_lossy(&bytes.map(|byte| byte as u8).collect::<Vec<_>>()).into_owned()
}

/// The values that a non-uniform marker feeds.
fn varying_values(ed: &Editor) -> SecondaryMap<Inst, bool> {
    let mut varying = SecondaryMap::new();
    let mut pending: Vec<Inst> =
        ed.body.insts().filter(|&it| ed.body[it].op == Op::NonUniform).collect();
    let mut uses: Vec<(Inst, Inst)> = Vec::new();
    for user in ed.body.insts() {
        uses.extend(ed.body.operands(user).iter().filter_map(|it| Some((it.as_inst()?, user))));
    }
    uses.sort_unstable();
    while let Some(inst) = pending.pop() {
        if !std::mem::replace(&mut varying[inst], true)
            && !matches!(ed.body[inst].op, Op::Handle(_))
        {
            let users = &uses[uses.partition_point(|it| it.0 < inst)..];
            pending.extend(users.iter().take_while(|it| it.0 == inst).map(|it| it.1));
        }
    }
    varying
}

fn create(ed: &mut Editor, used: &Used, index: Value, is_non_uniform: bool) -> Value {
    let (class, is_non_uniform) = (used.ty.class, is_non_uniform.into());
    let bare = match used.declared {
        Some((id, binding)) => {
            let register = ed.add(index, binding.lower_bound);
            if !ed.target.shader_model.at_least(6, 6) {
                let [class, id] = [ed.int(Type::I8, class.code().into()), ed.i32(id)];
                return ed.dx(
                    DxOp::CreateHandle,
                    Type::VOID,
                    &[class, id, register, is_non_uniform],
                );
            }
            let range = binding.constant(ed.cx, class).into();
            ed.dx(DxOp::CreateHandleFromBinding, Type::VOID, &[range, register, is_non_uniform])
        }
        None => {
            let is_sampler = (class == ResourceClass::Sampler).into();
            ed.dx(DxOp::CreateHandleFromHeap, Type::VOID, &[index, is_sampler, is_non_uniform])
        }
    };
    let properties = used.ty.constant(ed.cx).into();
    ed.dx(DxOp::AnnotateHandle, Type::VOID, &[bare, properties])
}
