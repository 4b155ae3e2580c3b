//! The functions that the output keeps, and what must run before each.

use dxilc_dxil::Program;
use dxilc_ir::{ConstKind, Error, Func, Linkage, Module, Op, Result, SecondaryMap};

use crate::edit::Editor;
use crate::promote::Statics;
use crate::simplify::has_effects;

/// An entry, or a function that a library exports.
pub(crate) struct Root {
    pub func: Func,
    pub statics: Statics,
    /// The module's constructors that the function does not call by itself.
    pub constructors: Vec<Func>,
    /// It is the constructors alone, compiled only to see what they do.
    pub is_probe: bool,
}

impl Root {
    /// Each export runs the constructors to get its handles. That is right only if they do no more.
    pub(crate) fn check_effects(&self, ed: &Editor) -> Result<()> {
        let is_effect = |&it: &_| has_effects(ed.body, it) && !ed.body[it].op.is_terminator();
        let effect = self.is_probe.then(|| ed.body.insts().find(is_effect)).flatten();
        let cause = "a library with exports cannot initialize a variable that they use, or have any \
            other effect, in a global constructor: give the variable a constant first value";
        effect.map_or(Ok(()), |inst| Err(Error::new(ed.body[inst].origin, cause)))
    }
}

pub(crate) fn find_roots(module: &Module, program: &Program) -> Vec<Root> {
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
        Root { func, statics, constructors, is_probe: !is_entry[func] && !is_exported(func) }
    };
    let probe = constructors.last().copied().filter(|&it| has_exports && !is_entry[it]);
    let kept = module.definitions().filter(|&it| is_entry[it] || is_exported(it));
    kept.chain(probe).map(root).collect()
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
