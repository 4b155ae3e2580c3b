//! The functions that the output keeps, and what must run before each.
//!
//! An entry runs the module's constructors itself. An export runs only those that make handles,
//! which DXIL cannot keep in memory. A library with exports keeps one constructor for the rest.

use dxilc_dxil::Program;
use dxilc_ir::{
    Body, Builder, Const, ConstKind, Context, Error, Func, Function, Linkage, Module, Op, Origin,
    Result, SecondaryMap, Type,
};

use crate::edit::{Editor, Shared, has_effects};
use crate::promote::Statics;

/// A function that is compiled with all that it calls.
pub(crate) struct Root {
    pub func: Func,
    pub statics: Statics,
    /// The constructors that the function does not call by itself.
    pub constructors: Vec<Func>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Entry,
    Export,
    /// Runs once, before any export is called.
    Constructor,
    /// What each export starts with, compiled only to see that it does no more than make handles.
    Probe,
}

impl Root {
    /// Whether the output needs the function, now that its code is final.
    pub(crate) fn is_needed(&self, body: &Body) -> Result<bool> {
        let is_effect = |&it: &_| has_effects(body, it) && !body[it].op.is_terminator();
        let effect = || body.insts().find(is_effect);
        let cause = "in a library with exports, a global constructor that initializes no variable \
            must have no other effect";
        match self.role {
            Role::Entry | Role::Export => Ok(true),
            Role::Constructor => Ok(effect().is_some()),
            Role::Probe => effect().map_or(Ok(false), |it| Err(Error::new(body[it].origin, cause))),
        }
    }
}

/// Each call of an export makes its handles anew, so one that it assigned would not last.
/// `stores` counts those to variables with handles in each root.
pub(crate) fn check_static_handles(cx: &Context, roots: &[Root], stores: &[usize]) -> Result<()> {
    let with_role = |role| roots.iter().zip(stores).filter(move |it| it.0.role == role);
    let Some((_, initial)) = with_role(Role::Probe).next() else { return Ok(()) };
    let cause = "an export cannot assign to a static variable that holds a resource";
    let culprit = with_role(Role::Export).find(|it| it.1 > initial);
    culprit.map_or(Ok(()), |(root, _)| Err(Error::new(cx.functions[root.func].origin, cause)))
}

pub(crate) fn find_roots(module: &mut Module, program: &Program, shared: &mut Shared) -> Vec<Root> {
    let constructors = constructors(module);
    let mut is_entry = SecondaryMap::<Func, bool>::new();
    program.entries.iter().for_each(|entry| is_entry[entry.function] = true);
    let is_exported = |func: Func| {
        let function = &module.cx.functions[func];
        let is_visible = function.linkage == Linkage::External && !function.hidden;
        program.is_library() && is_visible && !is_entry[func] && !constructors.contains(&func)
    };
    let has_exports = module.definitions().any(is_exported);
    // What an entry imports may call an export, which must then see the entry's statics.
    let is_imported = |func| {
        !module.is_defined(func) && !crate::intrinsics::is_intrinsic(module.cx.function_name(func))
    };
    let shares_statics = has_exports && module.cx.functions.keys().any(is_imported);
    let root = |func: Func| {
        let body = &module.bodies[func];
        let is_called = |callee: &Func| {
            body.blocks[body.entry()].iter().any(|&it| body[it].op == Op::Call(*callee))
        };
        let constructors =
            constructors.iter().copied().filter(|it| !is_called(it) && *it != func).collect();
        let statics =
            if is_entry[func] && !shares_statics { Statics::All } else { Statics::Handles };
        let role = if is_entry[func] { Role::Entry } else { Role::Export };
        Root { func, statics, constructors, role }
    };
    let kept = module.definitions().filter(|&it| is_entry[it] || is_exported(it));
    let mut roots: Vec<_> = kept.map(root).collect();
    if has_exports && !constructors.is_empty() {
        let uses_variables = users_of_variables(module, shared);
        let mut for_handles: Vec<_> =
            constructors.iter().flat_map(|&it| steps(module, it)).collect();
        for_handles.retain(|&func| !uses_variables[func]);
        for export in roots.iter_mut().filter(|root| root.role == Role::Export) {
            export.constructors.clone_from(&for_handles);
        }
        roots.push(new_root(module, Role::Probe, for_handles));
        roots.push(new_root(module, Role::Constructor, constructors));
    }
    roots
}

/// A new function that only runs `constructors`.
fn new_root(module: &mut Module, role: Role, constructors: Vec<Func>) -> Root {
    let Module { cx, bodies } = module;
    let (name, ty) = (cx.strings.intern("dx.constructor"), cx.types.function(Type::VOID, &[]));
    let func =
        cx.functions.push(Function { linkage: Linkage::Internal, ..Function::new(name, ty) });
    bodies[func] = Body::new(&[], Origin::default());
    Builder::new(cx, &mut bodies[func]).ret(None);
    Root { func, statics: Statics::Handles, constructors, role }
}

/// Clang's constructor only calls a function for each variable. Any other is one step.
fn steps(module: &Module, constructor: Func) -> Vec<Func> {
    let (body, mut steps) = (&module.bodies[constructor], Vec::new());
    for inst in body.insts() {
        match body[inst].op {
            Op::Call(it) if module.is_defined(it) && module.bodies[it].params.is_empty() => {
                steps.push(it);
            }
            Op::Call(it) if module.cx.function_name(it).ends_with(".convergence.entry") => {}
            op if op.is_terminator() && body.layout.len() == 1 => {}
            _ => return vec![constructor],
        }
    }
    steps
}

/// The functions that use a variable which lasts from call to call, or call one that does.
fn users_of_variables(module: &mut Module, shared: &mut Shared) -> SecondaryMap<Func, bool> {
    let (mut callers, mut pending) = (SecondaryMap::<Func, Vec<Func>>::new(), Vec::new());
    for func in module.definitions().collect::<Vec<_>>() {
        let ed = Editor::new(&mut module.cx, &mut module.bodies[func], shared);
        for inst in ed.body.insts() {
            if let Op::Call(callee) = ed.body[inst].op {
                callers[callee].push(func);
            }
            let mut constants = ed.body.operands(inst).iter().filter_map(|it| it.as_const());
            pending.extend(constants.any(|it| is_in_variable(&ed, it)).then_some(func));
        }
    }
    let mut is_user = SecondaryMap::new();
    while let Some(func) = pending.pop() {
        is_user[func] = true;
        pending.append(&mut callers[func]);
    }
    is_user
}

fn is_in_variable(ed: &Editor, address: Const) -> bool {
    match &ed.cx.constants[address].kind {
        ConstKind::Expr { operands, .. } => {
            operands.first().is_some_and(|&it| is_in_variable(ed, it))
        }
        &ConstKind::Global(global) => {
            let variable = &ed.cx.globals[global];
            variable.initializer.is_some()
                && !variable.constant
                && !ed.holds_references(variable.ty)
        }
        _ => false,
    }
}

/// The functions in `llvm.global_ctors`, in the order of their priorities.
fn constructors(module: &Module) -> Vec<Func> {
    let cx = &module.cx;
    let members = |constant| match &cx.constants[constant].kind {
        ConstKind::Aggregate(members) => &members[..],
        _ => &[],
    };
    let is_list = |it: &&dxilc_ir::GlobalVariable| {
        it.linkage == Linkage::Appending && &cx.strings[it.name] == "llvm.global_ctors"
    };
    let list = cx.globals.values().find(is_list).and_then(|list| list.initializer);
    let mut found: Vec<(Option<u64>, Func)> = Vec::new();
    for &record in list.map_or(&[][..], members) {
        if let &[priority, function, ..] = members(record)
            && let ConstKind::Function(func) = cx.constants[function].kind
            && module.is_defined(func)
            && module.bodies[func].params.is_empty()
        {
            found.push((cx.constants.bits(priority), func));
        }
    }
    found.sort_by_key(|it| it.0);
    found.into_iter().map(|it| it.1).collect()
}
