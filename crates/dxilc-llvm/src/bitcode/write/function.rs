//! Function bodies.

use dxilc_ir::{
    Block, Body, DebugKey, EntityRef, Error, Func, Inst, InstData, InstFlags, Md, Notes, Op,
    Ordering, Result, RmwOp, Type, Value, ValueKind,
};

use super::Writer;
use super::attributes::Lists;
use super::constants::binary_code;
use crate::bitcode::{
    ALLOCA_HAS_TYPE, CALL_HAS_TYPE, FIRST_INT_PREDICATE, FLOAT_FLAGS, block, code, flags_of,
    metadata_record,
};
use crate::bitstream::Field::{Array, Fixed, Literal, Vbr};
use crate::bitstream::{Abbreviation, encode_signed};
use crate::typing::{Edges, failure_ordering, llvm_3_7_flags};

const ALL_THREADS: u64 = 1;

pub(super) struct Abbreviations {
    binary: Abbreviation,
    flagged_binary: Abbreviation,
    cast: Abbreviation,
    extract_value: Abbreviation,
    call: Abbreviation,
    load: Abbreviation,
    gep: Abbreviation,
}

struct FunctionWriter<'a, 'w> {
    writer: &'w mut Writer<'a>,
    body: &'a Body,
    abbreviations: &'w Abbreviations,
    attribute_lists: &'w Lists,
    inst_ids: Vec<u32>,
    block_ids: Vec<u32>,
    edges: Edges,
    /// The number of the next result; operands are counted back from it.
    next_value: u32,
    /// The number of the next value that is passed as metadata.
    next_local_metadata: u32,
    /// Whether the record has a forward reference, with a type that abbreviations have no room for.
    refers_forward: bool,
}

impl<'a> Writer<'a> {
    pub(super) fn instruction_abbreviations(&mut self) -> Abbreviations {
        let (out, ty) = (&mut self.out, self.type_field);
        let of = |code: u32| Literal(code.into());
        out.describe(block::FUNCTION);
        Abbreviations {
            binary: out.define(&[of(code::BINARY), Vbr(6), Vbr(6), Fixed(4)]),
            flagged_binary: out.define(&[of(code::BINARY), Vbr(6), Vbr(6), Fixed(4), Fixed(5)]),
            cast: out.define(&[of(code::CAST), Vbr(6), ty, Fixed(4)]),
            extract_value: out.define(&[of(code::EXTRACT_VALUE), Vbr(6), Vbr(4)]),
            call: out.define(&[of(code::CALL), Vbr(4), Literal(CALL_HAS_TYPE), ty, Array, Vbr(6)]),
            load: out.define(&[of(code::LOAD), Vbr(6), ty, Vbr(4), Fixed(1)]),
            gep: out.define(&[of(code::GEP), Fixed(1), ty, Array, Vbr(6)]),
        }
    }

    pub(super) fn function(
        &mut self,
        func: Func,
        abbreviations: &Abbreviations,
        attribute_lists: &Lists,
    ) -> Result<()> {
        let body = &self.module.bodies[func];
        let mut writer = FunctionWriter {
            body,
            abbreviations,
            attribute_lists,
            inst_ids: vec![0; body.inst_count()],
            block_ids: vec![0; body.blocks.len()],
            edges: Edges::new(body),
            next_value: self.ids.value_count + body.params.len() as u32,
            next_local_metadata: self.ids.metadata.order.len() as u32,
            refers_forward: false,
            writer: self,
        };
        writer.number_values();
        writer.write(func)
    }
}

impl FunctionWriter<'_, '_> {
    fn number_values(&mut self) {
        let body = self.body;
        let results = body.insts().filter(|&inst| body[inst].ty != Type::VOID);
        let mut next = self.writer.ids.value_count;
        body.params.iter().copied().chain(results).for_each(|inst| {
            self.inst_ids[inst.index()] = next;
            next += 1;
        });
        (0..).zip(&body.layout).for_each(|(id, block)| self.block_ids[block.index()] = id);
    }

    fn write(&mut self, func: Func) -> Result<()> {
        let body = self.body;
        self.writer.out.enter(block::FUNCTION, 4);
        self.writer.out.record(code::BLOCK_COUNT, &[body.layout.len() as u64]);
        self.local_metadata();
        let mut location = None;
        for &block in &body.layout {
            for &inst in &body.blocks[block] {
                let data = &body[inst];
                let code = self.instruction(block, inst, data)?;
                self.emit(code, data);
                self.next_value += u32::from(data.ty != Type::VOID);
                if let Some(md) =
                    data.origin.debug.expand().filter(|_| self.writer.ids.has_debug_info)
                {
                    self.location(md, &mut location);
                }
            }
        }
        if !body.inst_names.is_empty() || !body.block_names.is_empty() {
            self.names();
        }
        if !self.writer.ids.kinds.is_empty() {
            self.attachments(self.writer.cx.functions[func].notes);
        }
        self.writer.out.leave();
        Ok(())
    }

    /// Declares each value that a call passes as metadata, in the order of those calls.
    fn local_metadata(&mut self) {
        let (cx, body) = (self.writer.cx, self.body);
        if self.writer.ids.ty(Type::METADATA) >= self.writer.ids.types.len() as u64 {
            return;
        }
        self.writer.out.enter(block::METADATA, 3);
        for inst in body.insts() {
            let Op::Call(callee) = body[inst].op else { continue };
            let (_, params) = cx.types.signature(cx.functions[callee].ty);
            for (&value, &param) in body.operands(inst).iter().zip(params) {
                if self.is_local_metadata(value, param) {
                    let record = [self.type_id(value), self.id(value).into()];
                    self.writer.out.record(metadata_record::VALUE, &record);
                }
            }
        }
        self.writer.out.leave();
    }

    #[inline]
    fn is_local_metadata(&self, value: Value, param: Type) -> bool {
        param == Type::METADATA && self.body.type_of(self.writer.cx, value) != param
    }

    fn location(&mut self, location: Md, previous: &mut Option<[u64; 4]>) {
        let Some(node) = self.writer.cx.debug_node(location) else { return };
        let [line, column] = [DebugKey::Line, DebugKey::Column].map(|key| node.int(key));
        let [scope, inlined_at] = [DebugKey::Scope, DebugKey::InlinedAt]
            .map(|key| self.writer.ids.optional_md(node.md(key)));
        let record = [line, column, scope, inlined_at];
        match previous.replace(record) == Some(record) {
            true => self.writer.out.record(code::SAME_LOCATION, &[]),
            false => self.writer.out.record(code::LOCATION, &record),
        }
    }

    fn names(&mut self) {
        let body = self.body;
        let results = body.insts().filter(|&inst| body[inst].ty != Type::VOID);
        let values = body.params.iter().copied().chain(results).map(|inst| body.inst_names[inst]);
        let blocks = body.layout.iter().map(|&block| body.block_names[block]);
        self.writer.names((self.writer.ids.value_count.into()..).zip(values), (0..).zip(blocks));
    }

    fn attachments(&mut self, function_notes: Notes) {
        let (writer, body) = (&mut *self.writer, self.body);
        let (cx, ids) = (writer.cx, writer.ids);
        let insts = (0..).zip(body.insts()).map(|(index, inst)| (Some(index), body[inst].notes));
        let all = [(None, function_notes)].into_iter().chain(insts);
        let mut all = all.filter(|it| !cx.notes(it.1).attachments.is_empty()).peekable();
        if all.peek().is_none() {
            return;
        }
        writer.out.enter(block::ATTACHMENTS, 3);
        for (index, notes) in all {
            writer.record.extend(index);
            for &(kind, md) in &cx.notes(notes).attachments {
                writer.record.extend([ids.kind_ids[kind].into(), ids.md(md)]);
            }
            writer.emit(metadata_record::ATTACHMENT);
        }
        writer.out.leave();
    }

    #[inline(always)]
    fn id(&self, value: Value) -> u32 {
        match value.kind() {
            ValueKind::Inst(inst) => self.inst_ids[inst.index()],
            ValueKind::Const(constant) => self.writer.ids.constant(constant) as u32,
            ValueKind::Block(block) => self.block_ids[block.index()],
        }
    }

    fn type_id(&self, value: Value) -> u64 {
        self.writer.ids.ty(self.body.type_of(self.writer.cx, value))
    }

    #[inline(always)]
    fn push(&mut self, number: impl Into<u64>) -> &mut Self {
        self.writer.record.push(number.into());
        self
    }

    #[inline(always)]
    fn ty(&mut self, ty: Type) -> &mut Self {
        self.push(self.writer.ids.ty(ty))
    }

    #[inline(always)]
    fn absolute(&mut self, value: Value) -> &mut Self {
        self.push(self.id(value))
    }

    #[inline(always)]
    fn relative(&mut self, value: Value) -> &mut Self {
        self.push(self.next_value.wrapping_sub(self.id(value)))
    }

    /// A value, and its type too if the reader has not met it yet.
    #[inline(always)]
    fn typed(&mut self, value: Value) -> &mut Self {
        self.relative(value);
        if self.id(value) >= self.next_value {
            self.refers_forward = true;
            self.type_of(value);
        }
        self
    }

    fn type_of(&mut self, value: Value) -> &mut Self {
        self.push(self.type_id(value))
    }

    fn flags(&mut self, data: &InstData, meanings: &[InstFlags]) -> &mut Self {
        let flags = llvm_3_7_flags(data);
        let bits = meanings
            .iter()
            .take(5)
            .rfold(0u64, |bits, &it| bits << 1 | u64::from(flags.contains(it)));
        if bits == 0 { self } else { self.push(bits) }
    }

    fn volatility(&mut self, data: &InstData) -> &mut Self {
        self.push(data.flags.contains(InstFlags::VOLATILE))
    }

    fn ordering(&mut self, data: &InstData) -> &mut Self {
        self.push(data.ordering as u8).push(ALL_THREADS)
    }

    /// Ends a load or store; returns the first code if it is plain, and else the second.
    fn access(&mut self, data: &InstData, [plain, atomic]: [u32; 2]) -> u32 {
        self.push(data.encoded_align).volatility(data);
        if data.ordering == Ordering::NotAtomic { plain } else { self.ordering(data).code(atomic) }
    }

    #[inline(always)]
    fn code(&mut self, code: u32) -> u32 {
        code
    }

    /// Fills the record; returns its code.
    #[inline(always)]
    fn instruction(&mut self, block: Block, inst: Inst, data: &InstData) -> Result<u32> {
        Ok(match (data.op, self.body.operands(inst)) {
            (Op::Call(callee), arguments) => self.call(data, callee, arguments)?,
            (Op::Binary(op), &[a, b]) => self
                .typed(a)
                .relative(b)
                .push(binary_code(op))
                .flags(data, flags_of(op))
                .code(code::BINARY),
            (Op::ExtractValue(index), &[a]) => self.typed(a).push(index).code(code::EXTRACT_VALUE),
            (Op::InsertValue(index), &[a, b]) => {
                self.typed(a).typed(b).push(index).code(code::INSERT_VALUE)
            }
            (Op::Cast(op), &[a]) => self.typed(a).ty(data.ty).push(op as u8).code(code::CAST),
            (Op::ICmp(predicate), &[a, b]) => self
                .typed(a)
                .relative(b)
                .push(FIRST_INT_PREDICATE + predicate as u64)
                .code(code::COMPARE),
            (Op::FCmp(predicate), &[a, b]) => self
                .typed(a)
                .relative(b)
                .push(predicate as u8)
                .flags(data, FLOAT_FLAGS)
                .code(code::COMPARE),
            (Op::Select, &[condition, a, b]) => {
                self.typed(a).relative(b).typed(condition).code(code::SELECT)
            }
            (Op::Phi, _) => self.phi(block, inst),
            (Op::ExtractElement, &[a, b]) => self.typed(a).typed(b).code(code::EXTRACT_ELEMENT),
            (Op::InsertElement, &[a, b, c]) => {
                self.typed(a).relative(b).typed(c).code(code::INSERT_ELEMENT)
            }
            (Op::Shuffle, &[a, b, c]) => self.typed(a).relative(b).relative(c).code(code::SHUFFLE),
            (Op::Jump, &[target]) => self.absolute(target).code(code::BRANCH),
            (Op::Branch, &[condition, a, b]) => {
                self.absolute(a).absolute(b).relative(condition).code(code::BRANCH)
            }
            (Op::Switch, &[value, ref targets @ ..]) => {
                self.type_of(value).relative(value);
                targets.iter().fold(self, |this, &it| this.absolute(it)).code(code::SWITCH)
            }
            (Op::Return, values) => {
                values.iter().fold(self, |this, &it| this.typed(it)).code(code::RETURN)
            }
            (Op::Unreachable, _) => code::UNREACHABLE,
            (_, operands) => self.memory_instruction(data, operands)?,
        })
    }

    fn memory_instruction(&mut self, data: &InstData, operands: &[Value]) -> Result<u32> {
        Ok(match (data.op, operands) {
            (Op::Alloca(object), &[count]) => {
                self.ty(object).type_of(count).absolute(count);
                self.push(u64::from(data.encoded_align & 31) | ALLOCA_HAS_TYPE).code(code::ALLOCA)
            }
            (Op::Gep(source), _) => {
                self.push(data.flags.contains(InstFlags::INBOUNDS)).ty(source);
                operands.iter().fold(self, |this, &it| this.typed(it)).code(code::GEP)
            }
            (Op::Load, &[pointer]) => {
                self.typed(pointer).ty(data.ty).access(data, [code::LOAD, code::ATOMIC_LOAD])
            }
            (Op::Store, &[pointer, value]) => {
                self.typed(pointer).typed(value).access(data, [code::STORE, code::ATOMIC_STORE])
            }
            (Op::AtomicRmw(op), &[pointer, value]) if op as u8 <= RmwOp::UMin as u8 => {
                self.typed(pointer).relative(value).push(op as u8);
                self.volatility(data).ordering(data).code(code::OLD_ATOMIC_RMW)
            }
            (Op::CmpXchg, &[pointer, expected, new]) => {
                self.typed(pointer).typed(expected).relative(new).volatility(data).ordering(data);
                self.push(failure_ordering(data.ordering) as u8).push(false).code(code::CMP_XCHG)
            }
            (Op::Fence, _) => self.ordering(data).code(code::FENCE),
            (op, _) => return Err(Error::new(data.origin, format!("LLVM 3.7 has no {op:?}"))),
        })
    }

    #[inline(always)]
    fn call(&mut self, data: &InstData, callee: Func, arguments: &[Value]) -> Result<u32> {
        let cx = self.writer.cx;
        let ty = cx.functions[callee].ty;
        let (_, params) = cx.types.signature(ty);
        let Some(id) = self.writer.ids.function(callee).filter(|_| params.len() == arguments.len())
        else {
            let name = cx.function_name(callee);
            return Err(Error::new(data.origin, format!("DXIL cannot hold this call of `{name}`")));
        };
        let kind = CALL_HAS_TYPE | u64::from(data.flags.contains(InstFlags::TAIL));
        let distance = self.next_value - id;
        self.push(self.attribute_lists[data.notes]).push(kind).ty(ty).push(distance);
        for (&argument, &param) in arguments.iter().zip(params) {
            if self.is_local_metadata(argument, param) {
                self.push(self.next_value.wrapping_sub(self.next_local_metadata));
                self.next_local_metadata += 1;
            } else {
                self.relative(argument);
            }
        }
        Ok(code::CALL)
    }

    fn phi(&mut self, block: Block, phi: Inst) -> u32 {
        self.ty(self.body[phi].ty);
        for (value, source) in self.edges.incoming(self.body, block, phi) {
            let distance = i64::from(self.next_value) - i64::from(self.id(value));
            self.push(encode_signed(distance)).absolute(source.into());
        }
        code::PHI
    }

    #[inline(always)]
    fn emit(&mut self, code: u32, data: &InstData) {
        let all = self.abbreviations;
        let abbreviation = match code {
            _ if std::mem::take(&mut self.refers_forward) => None,
            code::CALL if !data.flags.contains(InstFlags::TAIL) => Some(&all.call),
            code::BINARY if self.writer.record.len() == 3 => Some(&all.binary),
            code::BINARY => Some(&all.flagged_binary),
            code::CAST => Some(&all.cast),
            code::EXTRACT_VALUE => Some(&all.extract_value),
            code::LOAD => Some(&all.load),
            code::GEP => Some(&all.gep),
            _ => None,
        };
        match abbreviation {
            Some(abbreviation) => self.writer.emit_abbreviated(abbreviation),
            None => self.writer.emit(code),
        }
    }
}
