//! Names the subjects of violations.

use dxilc_dxil::{Element, Entry, Resource};
use dxilc_ir::{Body, Func, Global, Inst, Module, Op, Origin};

use crate::{Position, Violation};

/// What a violation is about.
#[derive(Clone, Copy)]
pub(crate) enum Place<'a> {
    Module,
    Global(Global),
    Function(Func),
    Instruction(Func, Inst),
    Entry(&'a Entry),
    Element(&'a Entry, &'a Element),
    Resource(&'a Resource),
}

/// A violation whose instruction, if it has one, is still to be spelled out.
#[derive(PartialEq)]
pub(crate) struct Finding {
    violation: Violation,
    instruction: Option<(Func, Inst)>,
}

impl Finding {
    pub(crate) fn new(module: &Module, place: Place<'_>, violation: Violation) -> Self {
        let (subject, origin) = describe(module, place);
        let instruction = match place {
            Place::Instruction(func, inst) => Some((func, inst)),
            _ => None,
        };
        Self { violation: Violation { subject, origin, ..violation }, instruction }
    }
}

fn describe(module: &Module, place: Place<'_>) -> (String, Origin) {
    let cx = &module.cx;
    let named = |what: &str, name: &str| format!("{what} `{}`", name.escape_debug());
    let origin_of = |func: Func| cx.functions[func].origin;
    match place {
        Place::Module => Default::default(),
        Place::Global(global) => {
            let variable = &cx.globals[global];
            (named("variable", &cx.strings[variable.name]), variable.origin)
        }
        Place::Function(func) => (named("function", cx.function_name(func)), origin_of(func)),
        Place::Instruction(func, inst) => {
            (named("function", cx.function_name(func)), module.bodies[func][inst].origin)
        }
        Place::Entry(entry) => (named("entry", &entry.name), origin_of(entry.function)),
        Place::Element(entry, element) => {
            let text = [named("element", &element.name), named("entry", &entry.name)].join(" of ");
            (text, origin_of(entry.function))
        }
        Place::Resource(Resource { name, ty, binding, origin, .. }) => {
            let what =
                if name.is_empty() { "the resource".into() } else { named("resource", name) };
            let register = format!("{}{}", ty.class.register_letter(), binding.lower_bound);
            (format!("{what} in {register}, space{}", binding.space), *origin)
        }
    }
}

/// Spells out the instructions of findings. `debug` is the same module with debug information.
pub(crate) fn complete(
    module: &Module,
    debug: Option<&Module>,
    mut findings: Vec<Finding>,
) -> Vec<Violation> {
    if findings.iter().any(|finding| finding.instruction.is_some()) {
        dxilc_llvm::print_commented(module, &mut |text, body, inst| {
            let is_here = |(func, at)| at == inst && std::ptr::eq(&module.bodies[func], body);
            for finding in findings.iter_mut().filter(|it| it.instruction.is_some_and(is_here)) {
                let (line, subject) = (last_instruction(text), &mut finding.violation.subject);
                *subject = format!("`{line}` in {subject}");
            }
        });
    }
    let locate = |Finding { violation, instruction }| {
        let position = debug.zip(instruction).and_then(|(debug, at)| position(module, debug, at));
        Violation { position, ..violation }
    };
    findings.into_iter().map(locate).collect()
}

/// The first line of the last instruction in a listing. A `switch` has its cases on further lines.
fn last_instruction(listing: &str) -> &str {
    let is_first = |line: &&str| !line.starts_with("    ") && !line.starts_with("  ]");
    listing.lines().rfind(is_first).unwrap_or_default().trim()
}

/// The two modules have the same instructions, but for the calls that describe variables.
fn position(module: &Module, debug: &Module, (func, inst): (Func, Inst)) -> Option<Position> {
    let rank = module.bodies[func].insts().position(|other| other == inst)?;
    let name = module.cx.function_name(func);
    let twin = debug.definitions().find(|&twin| debug.cx.function_name(twin) == name)?;
    let body: &Body = &debug.bodies[twin];
    let is_code = |&inst: &Inst| !matches!(body[inst].op, Op::Call(it) if debug.cx.function_name(it).starts_with("llvm.dbg."));
    let location = body[body.insts().filter(is_code).nth(rank)?].origin.debug.expand()?;
    let found = debug.cx.source_positions(location).next()?;
    Some(Position { file: found.file.to_owned(), line: found.line, column: found.column })
}
