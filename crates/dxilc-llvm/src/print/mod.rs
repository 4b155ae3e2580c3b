//! Writes LLVM's text: that of LLVM 3.7 for a module with typed pointers, else the modern one.

/// Appends formatted text, which cannot fail.
macro_rules! put {
    ($printer:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt(&mut $printer.out, format_args!($($format)*));
    }};
}

mod attributes;
mod function;
mod instruction;
mod metadata;
mod values;

use dxilc_ir::{
    Attribute, Body, Context, Func, Global, Inst, Linkage, Md, Module, SecondaryMap, Type,
    TypeData, UnnamedAddr,
};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use self::values::Quoted;
use crate::keywords::LINKAGES;
use crate::uniquing::Uniquer;

type Numbering<T> = IndexSet<T, FxBuildHasher>;

/// A module as text.
pub fn print(module: &Module) -> String {
    print_commented(module, &mut |_, _, _| {})
}

/// A module as text, in which `comment` may append to the line of each instruction.
pub fn print_commented(
    module: &Module,
    comment: &mut dyn FnMut(&mut String, &Body, Inst),
) -> String {
    let mut printer = Printer::new(module);
    printer.number_symbols();
    printer.number_metadata();
    printer.globals();
    for func in functions(printer.cx) {
        printer.function(func, comment);
    }
    printer.attribute_groups();
    printer.all_metadata();
    let rest = std::mem::take(&mut printer.out);
    printer.header();
    printer.out + &rest
}

/// A type as text.
pub fn type_name(module: &Module, ty: Type) -> String {
    let mut printer = Printer::new(module);
    printer.ty(ty);
    printer.out
}

/// Metadata as text, with its operands written in place. They must not form a cycle.
pub fn metadata_text(module: &Module, md: Md) -> String {
    let mut printer = Printer::new(module);
    printer.metadata(md);
    printer.out
}

fn functions(cx: &Context) -> impl Iterator<Item = Func> {
    cx.functions.iter().filter(|it| !it.1.removed).map(|it| it.0)
}

fn globals(cx: &Context) -> impl Iterator<Item = Global> {
    cx.globals.iter().filter(|it| !it.1.removed).map(|it| it.0)
}

struct Printer<'a> {
    module: &'a Module,
    cx: &'a Context,
    out: String,
    /// The named structs that the text mentions.
    structs: Numbering<Type>,
    /// Whether a type's structs are in `structs`.
    is_typed: SecondaryMap<Type, bool>,
    unnamed_globals: Numbering<Global>,
    unnamed_functions: Numbering<Func>,
    groups: Numbering<Vec<Attribute>>,
    uniquer: Uniquer,
    nodes: Numbering<Md>,
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module) -> Self {
        Self {
            module,
            cx: &module.cx,
            out: String::new(),
            structs: Numbering::default(),
            is_typed: SecondaryMap::new(),
            unnamed_globals: Numbering::default(),
            unnamed_functions: Numbering::default(),
            groups: Numbering::default(),
            uniquer: Uniquer::new(&module.cx),
            nodes: Numbering::default(),
        }
    }

    fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// Prints each item, with commas between.
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut each: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            self.text(if index == 0 { "" } else { ", " });
            each(self, item);
        }
    }

    fn number_symbols(&mut self) {
        let cx = self.cx;
        let is_unnamed = |name| cx.strings[name].is_empty();
        self.unnamed_globals.extend(globals(cx).filter(|&it| is_unnamed(cx.globals[it].name)));
        self.unnamed_functions
            .extend(functions(cx).filter(|&it| is_unnamed(cx.functions[it].name)));
        for func in functions(cx) {
            self.group_number(cx.functions[func].notes);
        }
    }

    /// The target and the struct types, which are known once all else is printed.
    fn header(&mut self) {
        let cx = self.cx;
        let source = if cx.typed_pointers { Default::default() } else { cx.source_filename };
        for (key, value) in [
            ("source_filename", source),
            ("target datalayout", cx.data_layout),
            ("target triple", cx.triple),
        ] {
            if !cx.strings[value].is_empty() {
                put!(self, "{key} = {}\n", Quoted(&cx.strings[value]));
            }
        }
        self.text(if self.structs.is_empty() { "" } else { "\n" });
        for index in 0..self.structs.len() {
            let ty = self.structs[index];
            self.ty(ty);
            self.text(" = type ");
            match &cx.types[ty] {
                TypeData::Struct { fields, packed, .. } => self.braces(*packed, fields, Self::ty),
                _ => self.text("opaque"),
            }
            self.text("\n");
        }
    }

    fn linkage(&mut self, linkage: Linkage, hidden: bool) {
        if let Some((_, name, _)) = LINKAGES[1..].iter().find(|entry| entry.0 == linkage) {
            put!(self, "{name} ");
        }
        self.text(if hidden { "hidden " } else { "" });
    }

    fn unnamed_addr(&self, unnamed_addr: UnnamedAddr) -> Option<&'static str> {
        match unnamed_addr {
            UnnamedAddr::Local if !self.cx.typed_pointers => Some("local_unnamed_addr"),
            UnnamedAddr::Global => Some("unnamed_addr"),
            _ => None,
        }
    }

    fn globals(&mut self) {
        let cx = self.cx;
        self.text(if globals(cx).next().is_some() { "\n" } else { "" });
        for global in globals(cx) {
            let variable = &cx.globals[global];
            self.global_name(global);
            let is_external =
                variable.initializer.is_none() && variable.linkage == Linkage::External;
            self.text(if is_external { " = external " } else { " = " });
            self.linkage(variable.linkage, variable.hidden);
            if let Some(keyword) = self.unnamed_addr(variable.unnamed_addr) {
                put!(self, "{keyword} ");
            }
            if variable.space != 0 {
                put!(self, "addrspace({}) ", variable.space);
            }
            self.text(if variable.constant { "constant " } else { "global " });
            self.ty(variable.ty);
            if let Some(initializer) = variable.initializer {
                self.text(" ");
                self.constant(initializer);
            }
            if variable.align != 0 {
                put!(self, ", align {}", variable.align);
            }
            self.attachments(variable.notes, ", ");
            self.text("\n");
        }
    }
}
