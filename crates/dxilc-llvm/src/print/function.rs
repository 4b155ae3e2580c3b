//! Functions and their blocks.

use std::cell::RefCell;

use dxilc_ir::{
    AttributeTarget, Block, Body, Func, Inst, Op, SecondaryMap, Str, Type, TypeData, Value,
    ValueKind,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Printer;
use super::values::Name;
use crate::typing::Edges;

/// The column at which a block's predecessors are listed.
const COMMENT_COLUMN: usize = 50;

/// A body, and the names of its values and blocks.
pub(super) struct Locals<'a> {
    pub(super) body: &'a Body,
    names: FxHashMap<Value, String>,
    /// The sources of the edges into each block.
    predecessors: SecondaryMap<Block, Vec<Block>>,
    pub(super) edges: RefCell<Edges>,
}

impl<'a> Locals<'a> {
    fn new(printer: &Printer, body: &'a Body) -> Self {
        let (mut names, mut taken) = (FxHashMap::default(), FxHashSet::default());
        let mut next_number = 0..;
        let mut assign = |value: Value, name: Str| {
            let stem = &printer.cx.strings[name];
            let mut name = Name(stem).to_string();
            if stem.is_empty() {
                name.extend(next_number.next().map(|number: usize| number.to_string()));
            }
            let mut suffixes = names.len()..;
            while !stem.is_empty() && !taken.insert(name.clone()) {
                name = Name(&format!("{stem}.{}", suffixes.next().unwrap_or(0))).to_string();
            }
            names.insert(value, name);
        };
        body.params.iter().for_each(|&param| assign(param.into(), body.inst_names[param]));
        let mut predecessors = body.block_table(Vec::new());
        for &block in &body.layout {
            assign(block.into(), body.block_names[block]);
            for &inst in &body.blocks[block] {
                if body[inst].ty != Type::VOID {
                    assign(inst.into(), body.inst_names[inst]);
                }
                if body[inst].op.is_terminator() {
                    let targets = body.operands(inst).iter().filter_map(|it| it.as_block());
                    targets.for_each(|target| predecessors[target].push(block));
                }
            }
        }
        Self { body, names, predecessors, edges: Edges::new(body).into() }
    }

    fn name(&self, value: Value) -> &str {
        self.names.get(&value).map_or("<badref>", |name| name)
    }
}

impl Printer<'_> {
    pub(super) fn value(&mut self, locals: &Locals, value: Value) {
        let value = locals.body.resolve(value);
        match value.kind() {
            ValueKind::Const(constant) => self.constant(constant),
            _ => put!(self, "%{}", locals.name(value)),
        }
    }

    pub(super) fn typed_value(&mut self, locals: &Locals, value: Value) {
        self.ty(locals.body.type_of(self.cx, value));
        self.text(" ");
        self.value(locals, value);
    }

    pub(super) fn function(
        &mut self,
        func: Func,
        comment: &mut dyn FnMut(&mut String, &Body, Inst),
    ) {
        let body = &self.module.bodies[func];
        let locals = Locals::new(self, body);
        self.function_header(func, &locals);
        if body.layout.is_empty() {
            return self.text("\n");
        }
        self.attachments(self.cx.functions[func].notes, " ");
        self.text(" {\n");
        for &block in &body.layout {
            self.label(&locals, block);
            for &inst in &body.blocks[block] {
                if !matches!(body[inst].op, Op::Alias(_) | Op::Nop) {
                    self.instruction(&locals, block, inst);
                    comment(&mut self.out, body, inst);
                    self.text("\n");
                }
            }
        }
        self.text("}\n");
    }

    fn function_header(&mut self, func: Func, locals: &Locals) {
        let function = &self.cx.functions[func];
        let (result, params) = self.cx.types.signature(function.ty);
        self.text("\n");
        self.attribute_comment(function.notes);
        if self.module.is_defined(func) {
            self.text("define ");
        } else {
            self.text("declare");
            self.attachments(function.notes, " ");
            self.text(" ");
        }
        self.linkage(function.linkage, function.hidden);
        self.out.pop();
        self.attributes(function.notes, AttributeTarget::Result);
        self.text(" ");
        self.ty(result);
        self.text(" ");
        self.function_name(func);
        self.text("(");
        self.list((0..).zip(params), |printer, (index, &ty)| {
            printer.ty(ty);
            printer.attributes(function.notes, AttributeTarget::Param(index));
            // LLVM 3.7 does not print a parameter's number.
            let is_shown = |it: &&Inst| {
                !printer.cx.typed_pointers || locals.body.inst_names[**it] != Str::EMPTY
            };
            if let Some(&param) = locals.body.params.get(index as usize).filter(is_shown) {
                put!(printer, " %{}", locals.name(param.into()));
            }
        });
        let variadic =
            matches!(self.cx.types[function.ty], TypeData::Function { variadic: true, .. });
        self.close_params(params.len(), variadic);
        if let Some(keyword) = self.unnamed_addr(function.unnamed_addr) {
            put!(self, " {keyword}");
        }
        self.group_reference(function.notes);
    }

    fn label(&mut self, locals: &Locals, block: Block) {
        let (name, predecessors) = (locals.name(block.into()), &locals.predecessors[block]);
        let is_named = locals.body.block_names[block] != Str::EMPTY;
        if block == locals.body.entry() {
            return if is_named {
                put!(self, "{name}:\n")
            };
        }
        let label = match is_named || !self.cx.typed_pointers {
            true => format!("{name}:"),
            false if predecessors.is_empty() => String::new(),
            false => format!("; <label>:{name}"),
        };
        put!(self, "\n{label:0$} ; ", COMMENT_COLUMN - 1);
        self.text(if predecessors.is_empty() { "No predecessors!" } else { "preds = " });
        self.list(predecessors.iter().rev(), |printer, &source| {
            printer.value(locals, source.into())
        });
        self.text("\n");
    }

    pub(super) fn result_name(&mut self, locals: &Locals, inst: Inst) {
        if locals.body[inst].ty != Type::VOID {
            put!(self, "%{} = ", locals.name(inst.into()));
        }
    }
}
