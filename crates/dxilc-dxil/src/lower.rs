//! Turns ops into `dx.op.*` calls, after which nothing can be analyzed.

use dxilc_container::Part;
use dxilc_ir::{
    Attribute, AttributeTarget, AttributeValue, Body, Context, Error, Func, Function, Inst,
    InstFlags, Module, Notes, NotesData, Op, Result, Type, Value,
};
use dxilc_spec::{DxOp, Effects, OpClass, OpTraits};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Program;
use crate::finish::remove_uncalled_declarations;
use crate::metadata::NodeBuilder;
use crate::parts::Parts;

/// How the name of every op's function starts.
pub(crate) const OP_PREFIX: &str = "dx.op.";

/// A module with calls in place of ops, and the parts that were derived from it before.
pub struct Lowered {
    module: Module,
    parts: Parts,
}

impl Lowered {
    /// The module, for writing.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The module, for writing with changes.
    pub fn into_module(self) -> Module {
        self.module
    }

    /// The parts of a container around this module's bitcode, in DXC's order: HASH and DXIL last.
    pub fn parts(&self, bitcode: &[u8]) -> Vec<Part<'static>> {
        self.parts.clone().around(bitcode)
    }
}

/// The pass `dxil-op-lower`. `enable_precise` marks the ops that take `dx.precise`.
pub fn lower(mut module: Module, program: &Program, enable_precise: bool) -> Result<Lowered> {
    let parts = Parts::new(&module, program);
    if !module.cx.typed_pointers {
        remove_uncalled_declarations(&mut module, |name| name.starts_with("llvm."));
    }
    let mut lowering = Lowering {
        enable_precise,
        // The validator refuses a precise op on minimum-precision values.
        spares_half: module.cx.typed_pointers && !program.options.native_low_precision,
        functions: FxHashMap::with_capacity_and_hasher(14, Default::default()),
        attributes: SmallVec::new(),
        precise: None,
        cx: &mut module.cx,
    };
    for (func, body) in module.bodies.iter_mut() {
        if !body.layout.is_empty() && !lowering.cx.functions[func].removed {
            lowering.body(body);
        }
    }
    Ok(Lowered { module, parts })
}

/// Refuses a module whose ops are already calls, where an analysis would miss them.
pub(crate) fn check_not_lowered(cx: &Context) -> Result<()> {
    let is_op = |it: &&Function| !it.removed && cx.strings[it.name].starts_with(OP_PREFIX);
    cx.functions.values().find(is_op).map_or(Ok(()), |function| {
        let name = &cx.strings[function.name];
        let why =
            format!("shader flags must be computed before op lowering, but `{name}` is declared");
        Err(Error::new(function.origin, why))
    })
}

/// The name of the function that an overload of an op calls.
pub(crate) fn function_name(cx: &Context, op: DxOp, overload: Type) -> String {
    let suffix = cx.overload_suffix(overload);
    [OP_PREFIX, op.info().class.name, if suffix.is_empty() { "" } else { "." }, &suffix].concat()
}

/// The parameters of that function, the opcode first.
pub(crate) fn parameters(cx: &mut Context, op: DxOp, overload: Type) -> SmallVec<[Type; 20]> {
    let rest = op.info().class.params.iter().map(|&(_, ty)| cx.op_type(ty, overload));
    [Type::I32].into_iter().chain(rest).collect()
}

/// The attributes of an op's function beside `nounwind`, in LLVM's order around it.
type AttributeNames = [Option<&'static str>; 5];

fn attribute_names(op: DxOp) -> AttributeNames {
    let (effects, has) = (op.info().effects, |it| op.info().traits.contains(it));
    [
        has(OpTraits::ARG_MEMORY).then_some("argmemonly"),
        has(OpTraits::BARRIER).then_some("noduplicate"),
        has(OpTraits::NO_RETURN).then_some("noreturn"),
        Some("nounwind"),
        match effects {
            Effects::None => Some("readnone"),
            Effects::Reads => Some("readonly"),
            Effects::Writes => None,
        },
    ]
}

struct Lowering<'a> {
    cx: &'a mut Context,
    enable_precise: bool,
    spares_half: bool,
    functions: FxHashMap<(*const OpClass, Type), Func>,
    attributes: SmallVec<[(AttributeNames, Notes); 4]>,
    /// The notes of a call with `dx.precise` alone.
    precise: Option<Notes>,
}

impl Lowering<'_> {
    fn body(&mut self, body: &mut Body) {
        let mut operands = SmallVec::<[Value; 20]>::new();
        for index in 0..body.layout.len() {
            let block = body.layout[index];
            for index in 0..body.blocks[block].len() {
                let inst = body.blocks[block][index];
                let Op::Dx(op, overload) = body[inst].op else { continue };
                operands.clear();
                operands.push(self.cx.i32(op.code()).into());
                operands.extend_from_slice(body.operands(inst));
                body.set_operands(inst, &operands);
                if self.is_precise(body, inst, op) {
                    body[inst].notes = self.with_precise(body[inst].notes);
                }
                body[inst].op = Op::Call(self.function(op, overload, body[inst].ty));
                body[inst].flags = InstFlags::empty();
            }
        }
    }

    fn is_precise(&self, body: &Body, inst: Inst, op: DxOp) -> bool {
        let ty = body[inst].ty;
        let takes_mark = op.info().traits.contains(OpTraits::PRECISE)
            && ty.is_float()
            && !(self.spares_half && ty == Type::F16);
        body[inst].flags.contains(InstFlags::PRECISE) || self.enable_precise && takes_mark
    }

    fn with_precise(&mut self, notes: Notes) -> Notes {
        if let Some(precise) = self.precise.filter(|_| notes == Notes::NONE) {
            return precise;
        }
        let one = NodeBuilder::of_ints(self.cx, &[1]);
        let marked = self.cx.with_attachment(notes, "dx.precise", Some(one));
        self.precise = self.precise.or((notes == Notes::NONE).then_some(marked));
        marked
    }

    fn function(&mut self, op: DxOp, overload: Type, result: Type) -> Func {
        let overload = if op.info().overloads.is_empty() { Type::VOID } else { overload };
        let key = (std::ptr::from_ref(op.info().class), overload);
        if let Some(&func) = self.functions.get(&key) {
            return func;
        }
        let name = function_name(self.cx, op, overload);
        let declared = self.cx.strings.find(&name).and_then(|name| {
            self.cx.functions.iter().find(|(_, it)| it.name == name && !it.removed).map(|it| it.0)
        });
        let func = declared.unwrap_or_else(|| {
            let params = parameters(self.cx, op, overload);
            let (name, ty) =
                (self.cx.strings.intern(&name), self.cx.types.function(result, &params));
            let notes = self.attributes(attribute_names(op));
            self.cx.functions.push(Function { notes, ..Function::new(name, ty) })
        });
        *self.functions.entry(key).or_insert(func)
    }

    fn attributes(&mut self, names: AttributeNames) -> Notes {
        if let Some(&(_, notes)) = self.attributes.iter().find(|(other, _)| *other == names) {
            return notes;
        }
        let (target, value) = (AttributeTarget::Function, AttributeValue::Flag);
        let attribute = |name| Attribute { target, name: self.cx.strings.intern(name), value };
        let attributes = names.into_iter().flatten().map(attribute).collect();
        let notes = self.cx.intern_notes(NotesData { attributes, attachments: Vec::new() });
        self.attributes.push((names, notes));
        notes
    }
}
