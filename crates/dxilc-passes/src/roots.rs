//! The functions that the output keeps, and what must run before each.

use dxilc_dxil::Program;
use dxilc_ir::{ConstKind, Func, Linkage, Module, Op};

/// An entry, or a function that a library exports.
pub(crate) struct Root {
    pub func: Func,
    pub is_entry: bool,
    /// The module's constructors that the function does not call by itself.
    pub constructors: Vec<Func>,
}

pub(crate) fn find_roots(module: &Module, program: &Program) -> Vec<Root> {
    let constructors = constructors(module);
    let mut is_entry = dxilc_ir::SecondaryMap::<Func, bool>::new();
    program.entries.iter().for_each(|entry| is_entry[entry.function] = true);
    let is_exported = |func: Func| {
        let function = &module.cx.functions[func];
        program.is_library() && function.linkage == Linkage::External && !function.hidden
    };
    let root = |func: Func| {
        let body = &module.bodies[func];
        let is_called = |callee: &Func| {
            body.blocks[body.entry()].iter().any(|&it| body[it].op == Op::Call(*callee))
        };
        let constructors =
            constructors.iter().copied().filter(|it| !is_called(it) && *it != func).collect();
        Root { func, is_entry: is_entry[func], constructors }
    };
    module.definitions().filter(|&it| is_entry[it] || is_exported(it)).map(root).collect()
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
