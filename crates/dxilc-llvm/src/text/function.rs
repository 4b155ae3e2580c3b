//! Function bodies: blocks, and the names of values.

use dxilc_ir::{Body, Func, Inst, InstData, Mark, Op, Origin, Type, Value};
use smallvec::SmallVec;

use super::cursor::{Name, error_at};
use super::slots::Slots;
use super::{Reader, Result};
use crate::debug;

pub(super) type ParamNames<'a> = SmallVec<[Option<Name<'a>>; 4]>;

/// A body that is still to be read.
pub(super) struct SkippedBody<'a> {
    pub(super) func: Func,
    /// Where its `{` is.
    pub(super) start: usize,
    pub(super) len: usize,
    pub(super) params: ParamNames<'a>,
}

pub(super) struct FunctionReader<'a, 'r> {
    pub(super) reader: &'r mut Reader<'a>,
    pub(super) body: Body,
    /// The operands of the instruction being read.
    pub(super) operands: Vec<Value>,
    locals: Slots<'a, Value>,
    next_number: u32,
    /// Whether a debug record has been read, after which code is traced.
    has_variables: bool,
    /// What was used before its definition, and where first.
    forward: Vec<(Value, usize)>,
}

/// Few instructions take less text than this.
const BYTES_PER_INSTRUCTION: usize = 40;

impl<'a, 'r> FunctionReader<'a, 'r> {
    pub(super) fn read(reader: &'r mut Reader<'a>, skipped: &SkippedBody<'a>) -> Result<Body> {
        let function = &reader.cx.functions[skipped.func];
        let mut body = Body::new(reader.cx.types.signature(function.ty).1, function.origin);
        let estimate = skipped.len / BYTES_PER_INSTRUCTION;
        body.reserve(estimate);
        // A body whose first block has a label tends to name its values too.
        reader.text.at = skipped.start;
        reader.text.advance(1);
        let names = if reader.at_label() { estimate / 2 } else { 0 };
        let locals = Slots::new(skipped.len, estimate + 4, names);
        let operands = Vec::with_capacity(16);
        let mut this = Self {
            reader,
            body,
            operands,
            locals,
            next_number: 0,
            has_variables: false,
            forward: Vec::new(),
        };
        for (index, &name) in skipped.params.iter().enumerate() {
            let (name, param) = (this.numbered(name), this.body.params[index]);
            if this.locals.slot(name).replace(param.into()).is_some() {
                return error_at(skipped.start, "two parameters have the same name");
            }
            this.keep_name(param, name);
        }
        while this.body.layout.is_empty() || this.reader.text.peek() != b'}' {
            this.block()?;
        }
        match this.forward.iter().find(|(value, _)| !this.is_defined(*value)) {
            Some(&(_, offset)) => error_at(offset, "this name is not defined"),
            None => Ok(this.body),
        }
    }

    fn is_defined(&self, value: Value) -> bool {
        value.as_inst().is_some_and(|inst| self.body[inst].op != Op::Nop)
            || value.as_block().is_some_and(|block| !self.body.blocks[block].is_empty())
    }

    /// The name of a definition, which without one takes the next number.
    #[inline]
    fn numbered(&mut self, name: Option<Name<'a>>) -> Name<'a> {
        let name = name.unwrap_or(Name::Number(self.next_number));
        if let Name::Number(number) = name {
            self.next_number = number.saturating_add(1);
        }
        name
    }

    #[inline]
    fn keep_name(&mut self, inst: Inst, name: Name) {
        if self.reader.options.verbatim {
            self.body.inst_names[inst] = self.reader.intern_name(name);
        }
    }

    fn block(&mut self) -> Result<()> {
        let start = self.reader.text.at;
        let label = self.reader.at_label().then(|| self.reader.text.bare_name()).transpose()?;
        self.reader.text.eat(b':');
        let name = self.numbered(label);
        let slot = self.locals.slot(name).get_or_insert_with(|| self.body.create_block().into());
        let Some(block) = slot.as_block().filter(|&it| self.body.blocks[it].is_empty()) else {
            return error_at(start, "this label's name is already in use");
        };
        self.body.layout.push(block);
        if self.reader.options.verbatim {
            self.body.block_names[block] = self.reader.intern_name(name);
        }
        while !self.statement()? {}
        self.body.blocks[block] = self.reader.block.as_slice().into();
        self.reader.block.clear();
        Ok(())
    }

    /// Reads an instruction or a debug record; says whether it ends the block.
    #[inline(always)]
    fn statement(&mut self) -> Result<bool> {
        let text = &mut self.reader.text;
        let start = text.at;
        let mut name = None;
        if text.peek() == b'%' {
            name = Some(text.name()?);
            text.expect(b'=')?;
        } else if text.eat(b'#') {
            return self.debug_record().map(|()| false);
        }
        self.operands.clear();
        let data = self.instruction(Origin::at(start))?;
        let inst = match (data.ty, name) {
            (Type::VOID, None) => self.body.create(data, &self.operands),
            (Type::VOID, Some(_)) => return error_at(start, "this instruction has no result"),
            _ => self.define(start, name, data)?,
        };
        self.reader.block.push(inst);
        if self.has_variables {
            self.body.trace_past(inst);
        }
        Ok(data.op.is_terminator())
    }

    /// `dbg_value(value, variable, expression, ..., location)` and the like.
    fn debug_record(&mut self) -> Result<()> {
        let kind = self.reader.text.word();
        if !self.reader.options.debug_info
            || !matches!(kind, "dbg_declare" | "dbg_value" | "dbg_assign")
        {
            return self.reader.text.skip_argument();
        }
        self.reader.text.expect(b'(')?;
        let value = self.described_value()?;
        self.reader.text.expect(b',')?;
        let mut nodes = [self.reader.metadata()?; 3];
        for index in 1.. {
            if !self.reader.text.next_item(b')', false)? {
                break;
            }
            match self.reader.text.peek() {
                b'!' => nodes[usize::min(index, 2)] = self.reader.metadata()?,
                _ => _ = self.described_value()?,
            }
        }
        let assignment =
            debug::assignment(&mut self.reader.cx, value, nodes, kind == "dbg_declare");
        self.body.trace.marks.extend(assignment.map(Mark::Assignment));
        self.has_variables = true;
        Ok(())
    }

    fn described_value(&mut self) -> Result<Option<Value>> {
        if self.reader.text.peek() == b'!' {
            return self.reader.metadata().map(|_| None);
        }
        self.typed_operand().map(|_| self.operands.pop())
    }

    #[inline]
    fn define(&mut self, start: usize, name: Option<Name<'a>>, data: InstData) -> Result<Inst> {
        let name = self.numbered(name);
        let slot = self.locals.slot(name);
        let inst = match slot.map(Value::as_inst) {
            None => self.body.create(data, &self.operands),
            Some(Some(inst)) if self.body[inst].op == Op::Nop => {
                if self.body[inst].ty != data.ty {
                    return error_at(start, "this value is used earlier with another type");
                }
                self.body.redefine(inst, data, &self.operands);
                inst
            }
            Some(_) => return error_at(start, "this name is already in use"),
        };
        *slot = Some(inst.into());
        self.keep_name(inst, name);
        Ok(inst)
    }

    /// Reads a value of a known type into the operands.
    #[inline(always)]
    pub(super) fn operand(&mut self, ty: Type) -> Result<()> {
        let value = match self.reader.text.peek() {
            b'%' => self.local(ty)?,
            _ => self.reader.constant(ty)?.into(),
        };
        self.operands.push(value);
        Ok(())
    }

    /// Reads a type and a value into the operands; returns the type.
    pub(super) fn typed_operand(&mut self) -> Result<Type> {
        let ty = self.reader.ty()?;
        self.operand(ty)?;
        Ok(ty)
    }

    /// The same, after a comma.
    pub(super) fn next_operand(&mut self) -> Result<Type> {
        self.reader.text.expect(b',')?;
        self.typed_operand()
    }

    #[cold]
    fn placeholder(&mut self, start: usize, name: Name<'a>, ty: Type) -> Value {
        let value = match ty {
            Type::LABEL => self.body.create_block().into(),
            _ => self.body.create(InstData::new(Op::Nop, ty, Origin::at(start)), &[]).into(),
        };
        self.forward.push((value, start));
        *self.locals.slot(name).insert(value)
    }

    #[inline(never)]
    fn local(&mut self, ty: Type) -> Result<Value> {
        let start = self.reader.text.at;
        let name = self.reader.text.name()?;
        let known = *self.locals.slot(name);
        let value = known.unwrap_or_else(|| self.placeholder(start, name, ty));
        if self.body.type_of(&self.reader.cx, value) != ty {
            return error_at(start, "this value has another type");
        }
        Ok(value)
    }
}
