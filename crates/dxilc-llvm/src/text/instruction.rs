//! Instructions.

use dxilc_ir::{
    BinaryOp, CastOp, ConstKind, FloatPredicate, Func, Function, InstData, InstFlags, IntPredicate,
    Op, Ordering, Origin, RmwOp, Type, TypeData,
};
use smallvec::SmallVec;

use super::attributes::Attributes;
use super::constants::cast_op;
use super::cursor::{Name, error_at};
use super::function::FunctionReader;
use super::{Result, Symbol};
use crate::typing;

impl<'a> FunctionReader<'a, '_> {
    /// Reads all that follows an instruction's name, leaving its operands in `self.operands`.
    #[inline(always)]
    pub(super) fn instruction(&mut self, origin: Origin) -> Result<InstData> {
        let start = self.reader.text.at;
        let mut data = InstData::new(Op::Nop, Type::VOID, origin);
        let mut opcode = self.reader.text.word();
        if let b"tail" | b"musttail" | b"notail" = opcode.as_bytes() {
            data.flags.set(InstFlags::TAIL, opcode != "notail");
            opcode = self.reader.text.word();
        }
        data.flags |= self.reader.flags()?;
        (data.op, data.ty) = match opcode.as_bytes() {
            b"load" => (Op::Load, self.load(&mut data)?),
            b"store" => (Op::Store, self.access(2, &mut data).map(|_| Type::VOID)?),
            b"call" => self.call(&mut data)?,
            b"alloca" => self.alloca(&mut data)?,
            b"getelementptr" => self.gep(start)?,
            b"br" => (self.branch()?, Type::VOID),
            b"ret" => (Op::Return, self.returned().map(|()| Type::VOID)?),
            b"switch" => (Op::Switch, self.switch().map(|()| Type::VOID)?),
            b"unreachable" => (Op::Unreachable, Type::VOID),
            b"phi" => (Op::Phi, self.phi()?),
            b"icmp" => self.comparison(|word| IntPredicate::from_name(word).map(Op::ICmp))?,
            b"fcmp" => self.comparison(|word| FloatPredicate::from_name(word).map(Op::FCmp))?,
            b"fneg" => (Op::FNeg, self.typed_operand()?),
            b"freeze" => (Op::Freeze, self.typed_operand()?),
            b"select" => (Op::Select, self.operand_list(3)?.1),
            b"insertelement" => (Op::InsertElement, self.operand_list(3)?.0),
            b"extractelement" => {
                let (vector, _) = self.operand_list(2)?;
                (Op::ExtractElement, self.reader.cx.types.lanes(vector).0)
            }
            b"shufflevector" => {
                let (vector, mask) = self.operand_list(3)?;
                let types = &mut self.reader.cx.types;
                (Op::Shuffle, types.with_lanes_of(mask, types.lanes(vector).0))
            }
            b"extractvalue" => self.member_access(1, origin)?,
            b"insertvalue" => self.member_access(2, origin)?,
            b"atomicrmw" => {
                let op = self.keyword("an atomic operation", RmwOp::from_name)?;
                (Op::AtomicRmw(op), self.access(2, &mut data)?)
            }
            b"cmpxchg" => {
                let ty = self.access(3, &mut data)?;
                (Op::CmpXchg, self.reader.cx.types.tuple(&[ty, Type::I1]))
            }
            b"fence" => (Op::Fence, self.ordering(&mut data).map(|()| Type::VOID)?),
            _ => self.arithmetic(start, opcode)?,
        };
        if data.op == Op::Store {
            self.operands.swap(0, 1);
        }
        if matches!(data.op, Op::Cast(_) | Op::Gep(_)) {
            data.flags -= InstFlags::NO_UNSIGNED_WRAP | InstFlags::NO_SIGNED_WRAP;
        }
        if matches!(data.op, Op::Cast(CastOp::UiToFp | CastOp::SiToFp)) {
            data.flags = InstFlags::empty();
        }
        self.suffixes(&mut data)?;
        Ok(data)
    }

    fn arithmetic(&mut self, start: usize, opcode: &str) -> Result<(Op, Type)> {
        if let Some(op) = BinaryOp::from_name(opcode) {
            return Ok((Op::Binary(op), self.operand_pair()?));
        }
        if let Some(op) = cast_op(opcode) {
            let from = self.typed_operand()?;
            self.reader.text.expect_word("to")?;
            let to = self.reader.ty()?;
            return Ok((Op::Cast(typing::intended_cast(&self.reader.cx, op, from, to)), to));
        }
        match opcode {
            "invoke" | "callbr" | "indirectbr" | "resume" | "landingpad" | "va_arg"
            | "catchswitch" | "catchret" | "catchpad" | "cleanupret" | "cleanuppad" => {
                error_at(start, format!("`{opcode}` cannot be compiled to DXIL"))
            }
            _ => error_at(start, "expected an instruction"),
        }
    }

    fn keyword<T>(&mut self, what: &str, find: impl Fn(&str) -> Option<T>) -> Result<T> {
        let start = self.reader.text.at;
        find(self.reader.text.word())
            .map_or_else(|| error_at(start, format!("expected {what}")), Ok)
    }

    /// `type a, b`
    fn operand_pair(&mut self) -> Result<Type> {
        let ty = self.typed_operand()?;
        self.reader.text.expect(b',')?;
        self.operand(ty).map(|()| ty)
    }

    /// Reads `count` typed operands; returns the types of the first and the last.
    fn operand_list(&mut self, count: usize) -> Result<(Type, Type)> {
        let first = self.typed_operand()?;
        (1..count).try_fold((first, first), |_, _| Ok((first, self.next_operand()?)))
    }

    fn comparison(&mut self, find: impl Fn(&str) -> Option<Op>) -> Result<(Op, Type)> {
        let op = self.keyword("a predicate", find)?;
        let compared = self.operand_pair()?;
        Ok((op, self.reader.cx.types.with_lanes_of(compared, Type::I1)))
    }

    /// Moves past a comma, unless attachments follow it.
    #[inline]
    fn continues(&mut self) -> bool {
        let text = &mut self.reader.text;
        let start = text.at;
        let continues = text.eat(b',') && text.peek() != b'!';
        if !continues {
            text.at = start;
        }
        continues
    }

    fn load(&mut self, data: &mut InstData) -> Result<Type> {
        let ty = self.reader.ty()?;
        self.reader.text.expect(b',')?;
        self.access(1, data).map(|_| ty)
    }

    /// The operands and ordering of a memory access; returns the last operand's type.
    fn access(&mut self, count: usize, data: &mut InstData) -> Result<Type> {
        let (_, ty) = self.operand_list(count)?;
        if self.reader.text.peek() != b',' {
            self.ordering(data)?;
        }
        Ok(ty)
    }

    /// The IR keeps neither the scope nor the ordering of a failed exchange.
    fn ordering(&mut self, data: &mut InstData) -> Result<()> {
        let text = &mut self.reader.text;
        if text.eat_word("syncscope") || text.eat_word("singlethread") {
            text.skip_argument()?;
        }
        while let Some(&ordering) = Ordering::ALL.iter().find(|it| text.eat_word(it.name())) {
            if data.ordering == Ordering::NotAtomic {
                data.ordering = ordering;
            }
        }
        Ok(())
    }

    fn alloca(&mut self, data: &mut InstData) -> Result<(Op, Type)> {
        let object = self.reader.ty()?;
        let mut space = 0;
        while self.continues() {
            if self.reader.text.eat_word("align") {
                data.set_align(self.reader.alignment()?);
            } else if self.reader.text.peek_word() == "addrspace" {
                space = self.reader.address_space()?;
            } else {
                self.typed_operand()?;
            }
        }
        if self.operands.is_empty() {
            self.operands.push(self.reader.cx.i32(1).into());
        }
        Ok((Op::Alloca(object), self.reader.cx.pointer_to(object, space)))
    }

    fn gep(&mut self, start: usize) -> Result<(Op, Type)> {
        let source = self.reader.ty()?;
        while self.continues() {
            self.typed_operand()?;
        }
        let describe = |cx: &_, value| typing::describe_value(cx, &self.body, value);
        match typing::gep_type(&mut self.reader.cx, source, &self.operands, describe) {
            Some(ty) => Ok((Op::Gep(source), ty)),
            None => error_at(start, "these indices do not fit the type"),
        }
    }

    fn member_access(&mut self, count: usize, origin: Origin) -> Result<(Op, Type)> {
        self.operand_list(count)?;
        let start = self.reader.text.at;
        let mut path = SmallVec::<[u32; 4]>::new();
        while self.continues() {
            path.push(self.reader.text.number()?);
        }
        let Self { reader, body, operands, .. } = self;
        typing::member_access(&reader.cx, body, &mut reader.block, origin, operands, &path)
            .map_or_else(|| error_at(start, "these indices do not fit the type"), Ok)
    }

    fn branch(&mut self) -> Result<Op> {
        if self.typed_operand()? == Type::LABEL {
            return Ok(Op::Jump);
        }
        self.next_operand()?;
        self.next_operand().map(|_| Op::Branch)
    }

    fn returned(&mut self) -> Result<()> {
        match self.reader.ty()? {
            Type::VOID => Ok(()),
            ty => self.operand(ty),
        }
    }

    fn switch(&mut self) -> Result<()> {
        self.operand_list(2)?;
        self.reader.text.expect(b'[')?;
        while !self.reader.text.eat(b']') {
            self.operand_list(2)?;
        }
        Ok(())
    }

    fn phi(&mut self) -> Result<Type> {
        let ty = self.reader.ty()?;
        while self.reader.text.eat(b'[') {
            self.operand(ty)?;
            self.reader.text.expect(b',')?;
            self.operand(Type::LABEL)?;
            self.reader.text.expect(b']')?;
            self.continues();
        }
        Ok(ty)
    }

    fn call(&mut self, data: &mut InstData) -> Result<(Op, Type)> {
        let mut attributes = self.reader.options.verbatim.then(Attributes::default);
        let mut result = self.reader.result_type(attributes.as_mut())?;
        if let TypeData::Function { result: ty, .. } = self.reader.cx.types[result] {
            result = ty;
        }
        let start = self.reader.text.at;
        if self.reader.text.peek() != b'@' {
            return error_at(start, "DXIL can only call a function by its name");
        }
        let name = self.reader.text.name()?;
        // Copies and fills state the alignments of their pointers in attributes.
        if matches!(name, Name::Text(name) if name.starts_with("llvm.mem")) {
            attributes.get_or_insert_default();
        }
        let mut types = SmallVec::<[Type; 16]>::new();
        self.reader.text.expect(b'(')?;
        while self.reader.text.next_item(b')', types.is_empty())? {
            let ty = self.reader.ty()?;
            self.reader.param_attributes(types.len(), attributes.as_mut())?;
            if ty == Type::METADATA {
                self.metadata_argument()?
            } else {
                self.operand(ty)?
            }
            types.push(ty);
        }
        self.reader.function_attributes(attributes.as_mut())?;
        if self.reader.text.eat(b'[') {
            self.bundles(data)?;
        }
        if let Some(attributes) = attributes {
            data.notes = self.reader.notes(attributes)?;
        }
        Ok((Op::Call(self.callee(start, name, result, &types)?), result))
    }

    fn metadata_argument(&mut self) -> Result<()> {
        let md = if self.reader.text.peek() == b'!' {
            self.reader.metadata()?
        } else {
            let ty = self.reader.ty()?;
            if self.reader.text.peek() == b'%' {
                return self.operand(ty);
            }
            let constant = self.reader.constant(ty)?;
            self.reader.cx.md_value(constant)
        };
        let argument = self.reader.cx.constants.intern(Type::METADATA, ConstKind::Metadata(md));
        self.operands.push(argument.into());
        Ok(())
    }

    /// Keeps a `convergencectrl` token. Other bundles hold only hints, such as assumptions.
    fn bundles(&mut self, data: &mut InstData) -> Result<()> {
        let mut is_first = true;
        while self.reader.text.next_item(b']', std::mem::take(&mut is_first))? {
            if self.reader.text.string()? == "convergencectrl" {
                data.flags |= InstFlags::CONVERGENCE_TOKEN;
                self.reader.text.expect(b'(')?;
                self.typed_operand()?;
                self.reader.text.expect(b')')?;
            } else {
                self.reader.text.skip_argument()?;
            }
        }
        Ok(())
    }

    /// As in LLVM, an intrinsic needs neither a declaration nor its overload's suffix.
    fn callee(&mut self, at: usize, name: Name<'a>, result: Type, params: &[Type]) -> Result<Func> {
        let cx = &mut self.reader.cx;
        let intrinsic = match name {
            Name::Text(text) if text.starts_with("llvm.") => Some(text),
            _ => None,
        };
        let slot = self.reader.symbols.slot(name);
        match (*slot, intrinsic) {
            (Some(Symbol::Function(func)), None) => Ok(func),
            (Some(Symbol::Function(func)), Some(text)) => {
                let fits = cx.types.signature(cx.functions[func].ty) == (result, params);
                Ok(if fits { func } else { cx.intrinsic(text, result, params) })
            }
            (None, Some(text)) => {
                let (name, ty) = (cx.strings.intern(text), cx.types.function(result, params));
                let function = Function { origin: Origin::at(at), ..Function::new(name, ty) };
                let func = cx.functions.push(function);
                *slot = Some(Symbol::Function(func));
                Ok(func)
            }
            _ => error_at(at, "no function has this name"),
        }
    }

    /// The alignment and the attachments.
    #[inline]
    fn suffixes(&mut self, data: &mut InstData) -> Result<()> {
        let reader = &mut *self.reader;
        while reader.text.eat(b',') {
            if reader.text.eat_word("align") {
                data.set_align(reader.alignment()?);
            } else if reader.text.eat_word("!dbg") {
                let location = reader.node_reference()?;
                data.origin.debug = reader.options.own_location(&mut reader.cx, location).into();
            } else if reader.text.peek() == b'!' {
                let attachment = reader.attachment()?;
                let old = reader.cx.notes(data.notes);
                reader.budget.spend(old.attributes.len() + old.attachments.len(), data.origin)?;
                let key = (data.notes, attachment);
                data.notes = *reader.known_attachments.entry(key).or_insert_with(|| {
                    let mut notes = reader.cx.notes(data.notes).clone();
                    notes.attachments.retain(|old| old.0 != attachment.0);
                    notes.attachments.push(attachment);
                    reader.cx.intern_notes(notes)
                });
            } else {
                return reader.text.expected("an alignment or metadata");
            }
        }
        Ok(())
    }
}
