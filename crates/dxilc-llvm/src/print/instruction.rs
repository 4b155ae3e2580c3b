//! Instructions. Those that LLVM lacks are printed for reading only.

use dxilc_ir::{
    AttributeTarget, Block, Func, Inst, InstData, InstFlags, Op, Ordering, Type, Value,
};

use super::Printer;
use super::function::Locals;
use crate::keywords::FLAGS;
use crate::typing::{failure_ordering, llvm_3_7_flags};

pub(super) fn opcode(op: Op) -> &'static str {
    match op {
        Op::Binary(op) => op.name(),
        Op::Cast(op) => op.name(),
        Op::FNeg => "fneg",
        Op::ICmp(_) => "icmp",
        Op::FCmp(_) => "fcmp",
        Op::Select => "select",
        Op::Freeze => "freeze",
        Op::Phi => "phi",
        Op::ExtractElement => "extractelement",
        Op::InsertElement => "insertelement",
        Op::Shuffle => "shufflevector",
        Op::ExtractValue(_) => "extractvalue",
        Op::InsertValue(_) => "insertvalue",
        Op::Alloca(_) => "alloca",
        Op::Gep(_) => "getelementptr",
        Op::Load => "load",
        Op::Store => "store",
        Op::AtomicRmw(_) => "atomicrmw",
        Op::CmpXchg => "cmpxchg",
        Op::Fence => "fence",
        Op::Call(_) | Op::Dx(..) => "call",
        Op::Jump | Op::Branch => "br",
        Op::Switch => "switch",
        Op::Return => "ret",
        Op::Unreachable => "unreachable",
        Op::Offset(_) => "offset",
        Op::Handle(_) => "handle",
        Op::ElementPointer => "elementpointer",
        Op::ElementKey(_) => "elementkey",
        Op::NonUniform => "nonuniform",
        Op::OpaqueTrue => "opaquetrue",
        _ => "nop",
    }
}

impl Printer<'_> {
    pub(super) fn instruction(&mut self, locals: &Locals, block: Block, inst: Inst) {
        let data = &locals.body[inst];
        self.text("  ");
        self.result_name(locals, inst);
        self.text(if data.flags.contains(InstFlags::TAIL) { "tail " } else { "" });
        self.text(opcode(data.op));
        self.flags(data);
        match data.op {
            Op::Phi => self.phi(locals, block, inst),
            _ => self.operands(locals, data, locals.body.operands(inst)),
        }
        if data.ordering != Ordering::NotAtomic {
            put!(self, " {}", data.ordering.name());
        }
        if data.op == Op::CmpXchg {
            put!(self, " {}", failure_ordering(data.ordering).name());
        }
        let is_atomic_op = matches!(data.op, Op::AtomicRmw(_) | Op::CmpXchg);
        if let Some(align) = data.align().filter(|_| !(is_atomic_op && self.cx.typed_pointers)) {
            put!(self, ", align {align}");
        }
        if let Some(location) = data.origin.debug.expand() {
            self.text(", !dbg ");
            self.metadata(location);
        }
        self.attachments(data.notes, ", ");
    }

    fn flags(&mut self, data: &InstData) {
        if matches!(data.op, Op::Load | Op::Store) && data.ordering != Ordering::NotAtomic {
            self.text(" atomic");
        }
        let mut rest = if self.cx.typed_pointers { llvm_3_7_flags(data) } else { data.flags };
        for (flag, name) in FLAGS.into_iter().chain([(InstFlags::PRECISE, "precise")]) {
            if rest.contains(flag) {
                rest -= flag;
                put!(self, " {name}");
            }
        }
    }

    fn typed_values(&mut self, locals: &Locals, values: &[Value]) {
        self.text(if values.is_empty() { "" } else { " " });
        self.list(values, |printer, &value| printer.typed_value(locals, value));
    }

    fn leading_type(&mut self, ty: Type, then: &str) {
        self.text(" ");
        self.ty(ty);
        self.text(then);
    }

    fn operands(&mut self, locals: &Locals, data: &InstData, operands: &[Value]) {
        match data.op {
            Op::ICmp(predicate) => put!(self, " {}", predicate.name()),
            Op::FCmp(predicate) => put!(self, " {}", predicate.name()),
            Op::AtomicRmw(op) => put!(self, " {}", op.name()),
            Op::Gep(source) => self.leading_type(source, ","),
            Op::Load | Op::Handle(_) | Op::ElementPointer => self.leading_type(data.ty, ","),
            Op::Return if operands.is_empty() => self.text(" void"),
            _ => {}
        }
        match (data.op, operands) {
            (Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_), &[left, right]) => {
                self.typed_values(locals, &[left]);
                self.text(", ");
                self.value(locals, right);
            }
            (Op::Alloca(object), &[count]) => self.alloca(locals, data.ty, object, count),
            (Op::Store, &[pointer, value]) => self.typed_values(locals, &[value, pointer]),
            (Op::Call(callee), _) => self.call(locals, data, callee, operands),
            (Op::Dx(op, overload), _) => {
                self.leading_type(data.ty, " @dx.");
                self.text(op.name());
                if overload != Type::VOID {
                    self.text(".");
                    self.ty(overload);
                }
                self.arguments(locals, data, &[], operands);
            }
            (Op::Switch, [value, default, cases @ ..]) => {
                self.typed_values(locals, &[*value, *default]);
                self.text(" [");
                for case in cases.chunks(2) {
                    self.text("\n   ");
                    self.typed_values(locals, case);
                }
                self.text("\n  ]");
            }
            _ => self.typed_values(locals, operands),
        }
        match data.op {
            Op::Cast(_) => {
                self.text(" to");
                self.leading_type(data.ty, "");
            }
            Op::ExtractValue(index) | Op::InsertValue(index) => put!(self, ", {index}"),
            Op::Offset(stride) => put!(self, ", stride {stride}"),
            Op::Handle(binding) => put!(self, ", binding {binding}"),
            _ => {}
        }
    }

    fn alloca(&mut self, locals: &Locals, ty: Type, object: Type, count: Value) {
        self.leading_type(object, "");
        if count.as_const().and_then(|it| self.cx.constants.bits(it)) != Some(1) {
            self.text(",");
            self.typed_values(locals, &[count]);
        }
        if let Some(space @ 1..) = self.cx.types.address_space(ty) {
            put!(self, ", addrspace({space})");
        }
    }

    fn phi(&mut self, locals: &Locals, block: Block, phi: Inst) {
        self.leading_type(locals.body[phi].ty, " ");
        let edges = locals.edges.borrow_mut().incoming(locals.body, block, phi);
        self.list(edges, |printer, (value, source)| {
            printer.text("[ ");
            printer.value(locals, value);
            printer.text(", ");
            printer.value(locals, source.into());
            printer.text(" ]");
        });
    }

    fn call(&mut self, locals: &Locals, data: &InstData, callee: Func, operands: &[Value]) {
        self.attributes(data.notes, AttributeTarget::Result);
        self.leading_type(data.ty, " ");
        self.function_name(callee);
        let (_, params) = self.cx.types.signature(self.cx.functions[callee].ty);
        self.arguments(locals, data, params, operands);
    }

    fn arguments(&mut self, locals: &Locals, data: &InstData, params: &[Type], values: &[Value]) {
        let has_token = data.flags.contains(InstFlags::CONVERGENCE_TOKEN);
        let (arguments, token) = values.split_at(values.len().saturating_sub(has_token.into()));
        self.text("(");
        self.list((0..).zip(arguments), |printer, (index, &value)| {
            let ty = locals.body.type_of(printer.cx, value);
            if params.get(index as usize) == Some(&Type::METADATA) && ty != Type::METADATA {
                printer.text("metadata ");
            }
            printer.ty(ty);
            printer.attributes(data.notes, AttributeTarget::Param(index));
            printer.text(" ");
            printer.value(locals, value);
        });
        self.text(")");
        self.group_reference(data.notes);
        if let &[token] = token {
            self.text(" [ \"convergencectrl\"(");
            self.typed_value(locals, token);
            self.text(") ]");
        }
    }
}
