//! Function bodies: blocks, values, locations, names and attachments.

use dxilc_ir::{
    Block, Body, DebugField, DebugKey, DebugKind, DebugNode, Func, Inst, InstData, Mark, Md,
    MdData, Notes, Op, Origin, Type, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::metadata::Piece;
use super::record::{self, Record, malformed};
use super::{Reader, Result};
use crate::bitcode::{block, code, name_record};
use crate::bitstream::Entry;
use crate::debug;

/// What is known of the function being read.
#[derive(Default)]
pub(super) struct Code {
    pub(super) body: Body,
    /// The operands of the instruction being read.
    pub(super) operands: SmallVec<[Value; 16]>,
    /// The `convergencectrl` token of the call to come.
    pub(super) token: Option<Value>,
    /// The block that the next instruction is in.
    block: usize,
    /// The instruction of each record.
    insts: Vec<Inst>,
    /// Placeholders for values that were used before their definitions.
    forward: FxHashMap<u32, Inst>,
    location: Option<Md>,
}

impl Code {
    /// Traces the latest instruction, now that the debug records before it have followed it.
    #[inline]
    fn trace_last(&mut self) {
        if let Some(&inst) = self.insts.last().filter(|_| !self.body.trace.marks.is_empty()) {
            self.body.trace_past(inst);
        }
    }
}

/// Few instructions take less bitcode than this.
const BITS_PER_INSTRUCTION: usize = 40;

impl Reader<'_> {
    pub(super) fn body(&mut self, func: Func) -> Result<Body> {
        let (value_count, metadata_count) = (self.values.len(), self.metadata.len());
        let (_, params) = self.cx.types.signature(self.cx.functions[func].ty);
        let mut code = Code { body: Body::new(params, Origin::default()), ..Code::default() };
        self.spend(code.body.params.len())?;
        self.values.extend(code.body.params.iter().map(|&param| Value::from(param)));
        self.entries(block::FUNCTION, |reader, entry, record| match entry {
            Entry::Record(kind) => reader.function_record(&mut code, kind, record),
            Entry::Block(block::CONSTANTS) if code.insts.is_empty() => reader.constants(),
            Entry::Block(block::METADATA) => reader.metadata_block(block::METADATA),
            Entry::Block(block::ATTACHMENTS) => reader.attachments(func, &mut code),
            // Microsoft's validator refuses DXIL whose names lead nowhere.
            Entry::Block(block::NAMES) if reader.options.verbatim || reader.cx.typed_pointers => {
                reader.local_names(&mut code.body)
            }
            Entry::Block(block::USE_LISTS) => reader.use_lists(),
            _ => reader.skip_block(),
        })?;
        if let Some(&id) = code.forward.keys().min() {
            return record::unknown("value", id.into());
        }
        if code.block == 0 || code.block != code.body.layout.len() {
            return record::refuse("a block has no end");
        }
        code.trace_last();
        self.values.truncate(value_count);
        self.metadata.truncate(metadata_count);
        Ok(code.body)
    }

    #[inline(always)]
    fn function_record(&mut self, code: &mut Code, kind: u32, mut record: Record) -> Result<()> {
        match kind {
            code::BLOCK_COUNT => self.declare_blocks(code, record.next()?)?,
            code::LOCATION | code::SAME_LOCATION => {
                code.location = match kind {
                    code::LOCATION => self.location(record)?,
                    _ => code.location.map(|same| self.options.own_location(&mut self.cx, same)),
                };
                let Some(&inst) = code.insts.last() else { return malformed("location") };
                code.body[inst].origin.debug = code.location.into();
            }
            code::BUNDLE => {
                if Some(record.next()?) == self.convergence_tag {
                    self.typed_operand(code, &mut record)?;
                    code.token = code.operands.pop();
                }
            }
            code::DEBUG_VALUE..=code::SIMPLE_DEBUG_VALUE if self.options.debug_info => {
                self.debug_record(code, kind, record)?;
            }
            code::DEBUG_VALUE..=code::DEBUG_DECLARE_VALUE => {}
            _ => {
                let block = record::entry(&code.body.layout, code.block as u64, "block")?;
                code.trace_last();
                let data = self.instruction(code, block, kind, record)?;
                let inst = self.define(code, data)?;
                code.operands.clear();
                code.body.blocks[block].push(inst);
                code.insts.push(inst);
                code.block += usize::from(data.op.is_terminator());
            }
        }
        Ok(())
    }

    fn declare_blocks(&mut self, code: &mut Code, count: u64) -> Result<()> {
        let bits = self.bits.bits_left_in_block();
        if !code.body.layout.is_empty() || count > bits as u64 / 2 {
            return malformed("count of blocks");
        }
        self.spend(count as usize + bits / BITS_PER_INSTRUCTION)?;
        code.body.reserve(bits / BITS_PER_INSTRUCTION);
        code.insts.reserve(bits / BITS_PER_INSTRUCTION);
        let average = bits / BITS_PER_INSTRUCTION / count.max(1) as usize;
        for _ in 0..count {
            let block = code.body.append_block();
            code.body.blocks[block].reserve(average);
        }
        Ok(())
    }

    #[inline(always)]
    fn define(&mut self, code: &mut Code, data: InstData) -> Result<Inst> {
        if data.ty == Type::VOID {
            return Ok(code.body.create(data, &code.operands));
        }
        let id = self.values.len() as u32;
        let inst = match if code.forward.is_empty() { None } else { code.forward.remove(&id) } {
            Some(inst) if code.body[inst].ty != data.ty => return mistyped(),
            Some(inst) => {
                code.body.redefine(inst, data, &code.operands);
                inst
            }
            None => code.body.create(data, &code.operands),
        };
        self.values.push(inst.into());
        Ok(inst)
    }

    /// The number of the value that is this far back from the next one.
    #[inline(always)]
    pub(super) fn absolute(&self, distance: u64) -> u32 {
        (self.values.len() as u32).wrapping_sub(distance as u32)
    }

    /// Adds the value with this number and type to the operands.
    #[inline(always)]
    pub(super) fn operand_at(&self, code: &mut Code, id: u32, ty: Type) -> Result<()> {
        let value = match self.values.get(id as usize) {
            Some(&value) => value,
            None => forward_reference(code, id, ty),
        };
        code.operands.push(value);
        if code.body.type_of(&self.cx, value) == ty { Ok(()) } else { mistyped() }
    }

    /// Reads a value of a known type into the operands.
    #[inline(always)]
    pub(super) fn operand(&self, code: &mut Code, record: &mut Record, ty: Type) -> Result<()> {
        self.operand_at(code, self.absolute(record.next()?), ty)
    }

    /// Reads a value, whose type follows if it is defined later, into the operands.
    #[inline(always)]
    pub(super) fn typed_operand(&self, code: &mut Code, record: &mut Record) -> Result<Type> {
        let id = self.absolute(record.next()?);
        if let Some(&value) = self.values.get(id as usize) {
            code.operands.push(value);
            return Ok(code.body.type_of(&self.cx, value));
        }
        let ty = self.ty(record.next()?)?;
        self.operand_at(code, id, ty).map(|()| ty)
    }

    fn location(&mut self, record: Record) -> Result<Option<Md>> {
        let &[line, column, scope, inlined_at, ..] = record.0 else { return malformed("location") };
        let mut fields = SmallVec::<[_; 4]>::new();
        fields.extend([
            (DebugKey::Line, DebugField::Int(line)),
            (DebugKey::Column, DebugField::Int(column)),
        ]);
        for (key, number) in [(DebugKey::Scope, scope), (DebugKey::InlinedAt, inlined_at)] {
            if let Some(id) = number.checked_sub(1) {
                fields.push((key, DebugField::Md(self.defined_node(id)?)));
            }
        }
        let node = DebugNode {
            kind: DebugKind::Location,
            distinct: false,
            fields: fields.as_slice().into(),
        };
        Ok((scope != 0).then(|| self.cx.metadata.push(MdData::Debug(node))))
    }

    fn debug_record(&mut self, code: &mut Code, kind: u32, record: Record) -> Result<()> {
        let &[location, variable, expression, subject, ..] = record.0 else {
            return malformed("debug record");
        };
        let value = if kind == code::SIMPLE_DEBUG_VALUE {
            Some(record::entry(&self.values, self.absolute(subject).into(), "value")?)
        } else {
            match record::entry(&self.metadata, subject, "metadata")? {
                Piece::Local(ty, id) => {
                    self.operand_at(code, id as u32, ty).map(|()| code.operands.pop())?
                }
                Piece::Md(md) => self.cx.md_as_const(md).map(Value::from),
            }
        };
        let nodes =
            [self.defined_md(variable)?, self.defined_md(expression)?, self.defined_md(location)?];
        let assignment = debug::assignment(&mut self.cx, value, nodes, kind == code::DEBUG_DECLARE);
        code.body.trace.marks.extend(assignment.map(Mark::Assignment));
        Ok(())
    }

    fn attachments(&mut self, func: Func, code: &mut Code) -> Result<()> {
        let mut known = FxHashMap::<(Notes, SmallVec<[u64; 4]>), Notes>::default();
        self.records(block::ATTACHMENTS, |reader, _, mut record| {
            if record.0.len() % 2 == 0 {
                let notes = reader.attach(reader.cx.functions[func].notes, record)?;
                reader.cx.functions[func].notes = notes;
                return Ok(());
            }
            let inst = record::entry(&code.insts, record.next()?, "instruction")?;
            let notes = &mut code.body[inst].notes;
            let slot = known.entry((*notes, record.0.into())).or_insert(Notes::NONE);
            if *slot == Notes::NONE {
                *slot = reader.attach(*notes, record)?;
            }
            *notes = *slot;
            Ok(())
        })
    }

    fn local_names(&mut self, body: &mut Body) -> Result<()> {
        self.records(block::NAMES, |reader, kind, mut record| {
            let (id, name) = (record.next()?, reader.text(record.0));
            if kind == name_record::BLOCK {
                body.block_names[block_at(&body.layout, id)?] = name;
            } else if let Some(inst) = record::entry(&reader.values, id, "value")?.as_inst() {
                body.inst_names[inst] = name;
            }
            Ok(())
        })
    }
}

fn forward_reference(code: &mut Code, id: u32, ty: Type) -> Value {
    let placeholder = || code.body.create(InstData::new(Op::Nop, ty, Origin::default()), &[]);
    Value::from(*code.forward.entry(id).or_insert_with(placeholder))
}

#[inline]
pub(super) fn block_at(layout: &[Block], id: u64) -> Result<Block> {
    record::entry(layout, id, "block")
}

#[cold]
fn mistyped<T>() -> Result<T> {
    record::refuse("a value is used with another type than its own")
}
