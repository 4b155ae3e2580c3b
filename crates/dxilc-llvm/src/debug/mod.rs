//! Debug info on its way through a compile: set aside at the start, so that the shader is the same
//! with and without it, and brought back at the end in LLVM 3.7's form.

mod declarations;
mod downgrade;
mod fit;
mod lines;
mod scopes;
mod sources;
mod statics;
mod variables;

use dxilc_ir::{
    Context, DebugField, DebugKey, DebugKind, DebugNode, Func, Mark, Md, MdData, Module, Notes, Op,
    SecondaryMap, Str, Type,
};

pub use self::lines::add_line_info;
use self::sources::Sources;
pub(crate) use self::variables::assignment;

const UNITS: &str = "llvm.dbg.cu";
const MODULE_FLAGS: &str = "llvm.module.flags";
/// The module flags of debug info, with the values that DXC gives them.
const DEBUG_FLAGS: [(&str, u32); 2] = [("Dwarf Version", 4), ("Debug Info Version", 3)];
/// Clang includes this by itself, so it is none of the shader's sources.
const BUILT_IN_HEADER: &str = "hlsl.h";
/// How the mangled names of the methods that clang makes for resources start.
const BUILT_IN_PREFIXES: [&str; 2] = ["_ZN4hlsl", "_ZNK4hlsl"];

/// What a module says about its source, apart from the locations and traces in its code.
#[derive(Debug)]
pub struct DebugInfo {
    unit: Md,
    sources: Sources,
    subprograms: SecondaryMap<Func, Option<Md>>,
    /// The name of each variable, with its `!DIGlobalVariableExpression`.
    globals: Vec<(Str, Md)>,
}

impl DebugInfo {
    /// Takes the debug info out of a module, and gives it if it was read in full.
    pub fn take(module: &mut Module) -> Option<Self> {
        if module.cx.named_metadata(UNITS).is_empty() {
            return None;
        }
        forget_built_ins(module);
        declarations::locate(module);
        statics::trace(module);
        let cx = &mut module.cx;
        let mut units = cx.named_metadata(UNITS).iter().copied();
        let unit = units.find(|&md| node_of(cx, md, DebugKind::CompileUnit).is_some());
        let sources = Sources::take(cx);
        let mut flags = cx.named_metadata(MODULE_FLAGS).to_vec();
        flags.retain(|&flag| {
            let name = cx.metadata.operand(flag, 1).and_then(|name| cx.md_as_str(name));
            DEBUG_FLAGS.iter().all(|debug| Some(debug.0) != name)
        });
        cx.set_named_metadata(MODULE_FLAGS, flags);
        cx.metadata.named.retain(|(name, operands)| match &cx.strings[*name] {
            MODULE_FLAGS => !operands.is_empty(),
            name => name != UNITS,
        });
        let (mut subprograms, mut globals) = (SecondaryMap::new(), Vec::new());
        for func in cx.functions.keys() {
            (subprograms[func], cx.functions[func].notes) = detach(cx, cx.functions[func].notes);
        }
        for global in cx.globals.keys() {
            let (description, notes) = detach(cx, cx.globals[global].notes);
            cx.globals[global].notes = notes;
            globals.extend(description.map(|md| (cx.globals[global].name, md)));
        }
        Some(Self { unit: unit?, sources, subprograms, globals })
    }

    /// Records the flags of the compile, in place of those that the input's front end was given.
    pub fn set_arguments(&mut self, cx: &mut Context, arguments: &[String]) {
        self.sources.set_arguments(cx, arguments);
    }

    /// Replaces the embedded files by these names and texts, of which the first is the main file.
    pub fn set_sources(&mut self, cx: &mut Context, files: &[(String, String)]) {
        self.sources.set_contents(cx, files);
    }

    /// Puts it into the finished module, which has typed pointers, as DXC would have it.
    pub fn restore(self, module: &mut Module) {
        let subprograms = scopes::settle(module, &self.subprograms);
        variables::insert_records(module);
        let cx = &mut module.cx;
        downgrade::downgrade(cx, self.unit, &subprograms, &self.globals);
        let mut flags = cx.named_metadata(MODULE_FLAGS).to_vec();
        for (name, value) in DEBUG_FLAGS {
            const WARNING: u32 = 2;
            let flag = [cx.md_i32(WARNING), cx.md_string(name), cx.md_i32(value)];
            flags.push(list(cx, flag));
        }
        cx.set_named_metadata(MODULE_FLAGS, flags);
        let units = cx.strings.intern(UNITS);
        cx.metadata.named.insert(0, (units, vec![self.unit]));
        self.sources.restore(cx, self.unit);
    }
}

/// Removes the debug info of a module in either dialect; says whether it had any.
pub fn strip_debug_info(module: &mut Module) -> bool {
    let had_any = DebugInfo::take(module).is_some();
    let Module { cx, bodies } = module;
    for function in cx.functions.values_mut() {
        function.removed |= cx.strings[function.name].starts_with("llvm.dbg.");
    }
    for body in bodies.values_mut() {
        for inst in body.insts().collect::<Vec<_>>() {
            body[inst].origin.debug = None.into();
            let is_record =
                matches!(body[inst].op, Op::Call(callee) if cx.functions[callee].removed);
            if is_record && body[inst].ty == Type::VOID {
                body.remove(inst);
            }
        }
        body.sweep();
    }
    had_any
}

/// The lines of HLSL's own code are in no file of the user's. It takes the location of what comes
/// before it, or else that of each call.
fn forget_built_ins(Module { cx, bodies }: &mut Module) {
    for (func, body) in bodies.iter_mut() {
        let is_method = BUILT_IN_PREFIXES.iter().any(|it| cx.function_name(func).starts_with(it));
        let is_users = |&location: &Md| {
            !is_method
                && cx.source_positions(location).next().is_none_or(|it| it.file != BUILT_IN_HEADER)
        };
        body.trace
            .marks
            .retain(|mark| !matches!(mark, Mark::Assignment(it) if !is_users(&it.location)));
        let mut latest = None;
        for inst in body.insts().collect::<Vec<_>>() {
            if let Some(location) = body[inst].origin.debug.expand() {
                latest = Some(location).filter(is_users).or(latest);
                body[inst].origin.debug = latest.into();
            }
        }
    }
}

/// The `!dbg` attachment in `notes`, and the rest.
fn detach(cx: &mut Context, notes: Notes) -> (Option<Md>, Notes) {
    match cx.attachment(notes, "dbg") {
        Some(md) => (Some(md), cx.with_attachment(notes, "dbg", None)),
        None => (None, notes),
    }
}

fn node_of(cx: &Context, md: Md, kind: DebugKind) -> Option<&DebugNode> {
    cx.debug_node(md).filter(|node| node.kind == kind)
}

fn global_variable(cx: &Context, expression: Md) -> Option<Md> {
    node_of(cx, expression, DebugKind::GlobalVariableExpression)?.md(DebugKey::Var)
}

fn list(cx: &mut Context, operands: impl IntoIterator<Item = Md>) -> Md {
    let operands = operands.into_iter().map(Some).collect();
    cx.metadata.push(MdData::Node { distinct: false, operands })
}

fn text(cx: &mut Context, text: Str) -> Md {
    cx.metadata.push(MdData::String(text))
}

/// Sets or removes a field of a debug node.
fn set_field(cx: &mut Context, md: Md, key: DebugKey, value: Option<DebugField>) {
    if let Some(node) = cx.debug_node(md) {
        cx.metadata.set(md, MdData::Debug(node.with(key, value)));
    }
}
