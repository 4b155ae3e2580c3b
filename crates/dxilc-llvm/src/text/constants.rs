//! Constants.

use dxilc_ir::{BinaryOp, CastOp, Const, ConstKind, InstFlags, Op, Type, TypeData};
use smallvec::SmallVec;

use super::cursor::{error_at, unescape_bytes};
use super::{Reader, Result, Symbol, floats};
use crate::typing;

const MISFIT: &str = "this constant does not fit its type";

impl Reader<'_> {
    pub(super) fn typed_constant(&mut self) -> Result<Const> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: Type) -> Result<Const> {
        let start = self.text.at;
        let constant = match self.text.peek() {
            b'0'..=b'9' | b'-' | b'+' if ty.is_float() => return self.float(ty),
            b'f' if ty.is_float() && self.text.ahead(1) == b'0' => return self.float(ty),
            b'0'..=b'9' | b'-' => return self.integer(ty),
            b'u' | b's' if self.text.ahead(1) == b'0' => return self.integer(ty),
            b'@' => self.address(ty)?,
            b'<' | b'[' | b'{' => return self.nested(|reader| reader.aggregate(ty)),
            b'c' if self.text.ahead(1) == b'"' => self.characters()?,
            _ => self.keyword_constant(ty)?,
        };
        if self.cx.constants[constant].ty == ty { Ok(constant) } else { error_at(start, MISFIT) }
    }

    fn keyword_constant(&mut self, ty: Type) -> Result<Const> {
        let start = self.text.at;
        Ok(match self.text.word() {
            "poison" => self.cx.poison(ty),
            "undef" => self.cx.undef(ty),
            "true" => Const::TRUE,
            "false" => Const::FALSE,
            "zeroinitializer" => self.cx.zero(ty),
            "null" | "none" if self.cx.types.bits(ty).is_none() => self.cx.zero(ty),
            "splat" => self.nested(|reader| reader.splat(ty))?,
            "getelementptr" => self.nested(Self::gep_expression)?,
            word => match (cast_op(word), BinaryOp::from_name(word)) {
                (Some(op), _) => self.nested(|reader| reader.cast_expression(op))?,
                (_, Some(op)) => self.nested(|reader| reader.binary_expression(op, ty))?,
                _ => return error_at(start, "expected a value"),
            },
        })
    }

    fn float(&mut self, ty: Type) -> Result<Const> {
        let start = self.text.at;
        let literal = self.text.float_word();
        let has_payload = literal.ends_with("nan") && self.text.peek() == b'(';
        let payload = has_payload.then(|| self.text.argument()).transpose()?;
        match floats::parse(ty, literal, payload) {
            Some(bits) => Ok(self.cx.constants.number(ty, bits)),
            None => error_at(start, MISFIT),
        }
    }

    fn integer(&mut self, ty: Type) -> Result<Const> {
        let start = self.text.at;
        let Some(bits) = self.cx.types.int_bits(ty) else { return error_at(start, MISFIT) };
        if let Some(value) = self.text.short_number() {
            return Ok(if ty == Type::I32 {
                self.cx.i32(value)
            } else {
                self.cx.int(ty, value.into())
            });
        }
        let literal = self.text.word();
        if let (..=64, Ok(value)) = (bits, literal.parse::<i64>()) {
            return Ok(self.cx.int(ty, value as u64));
        }
        match integer_words(literal, bits) {
            Some(words) => Ok(typing::integer(&mut self.cx, ty, bits, &words, 0)),
            None => error_at(start, "expected an integer"),
        }
    }

    fn address(&mut self, ty: Type) -> Result<Const> {
        let start = self.text.at;
        let name = self.text.name()?;
        match *self.symbols.slot(name) {
            Some(Symbol::Global(global)) => Ok(self.cx.global_address(global)),
            Some(Symbol::Function(func)) => Ok(self.cx.function_address(func)),
            None if self.all_declared => error_at(start, "this name is not declared"),
            None => {
                self.saw_unknown_symbol = true;
                Ok(self.cx.undef(ty))
            }
        }
    }

    fn aggregate(&mut self, ty: Type) -> Result<Const> {
        let start = self.text.at;
        let packed = self.open_struct();
        let close = match (&self.cx.types[ty], packed) {
            (TypeData::Struct { packed, .. }, Some(found)) if *packed == found => b'}',
            (TypeData::Vector { .. }, None) if self.text.eat(b'<') => b'>',
            (TypeData::Array { .. }, None) if self.text.eat(b'[') => b']',
            _ => return error_at(start, MISFIT),
        };
        let first = self.members.len();
        while self.text.next_item(close, self.members.len() == first)? {
            let (at, index) = (self.text.at, (self.members.len() - first) as u32);
            let member = self.typed_constant()?;
            if self.cx.types.member(ty, index) != Some(self.cx.constants[member].ty) {
                return error_at(at, MISFIT);
            }
            self.members.push(member);
        }
        if packed == Some(true) {
            self.text.expect(b'>')?;
        }
        if self.cx.types.member_count(ty) != Some((self.members.len() - first) as u32) {
            return error_at(start, "this constant has too few members");
        }
        let constant = typing::aggregate(&mut self.cx, ty, &self.members[first..]);
        self.members.truncate(first);
        Ok(constant)
    }

    /// `c"..."`
    fn characters(&mut self) -> Result<Const> {
        self.text.at += 1;
        let bytes = unescape_bytes(self.text.string()?);
        let ty = self.cx.types.array(Type::I8, bytes.len() as u32);
        let constants = &mut self.cx.constants;
        let members: SmallVec<[Const; 32]> =
            bytes.iter().map(|&byte| constants.number(Type::I8, byte.into())).collect();
        Ok(typing::aggregate(&mut self.cx, ty, &members))
    }

    fn splat(&mut self, ty: Type) -> Result<Const> {
        self.text.expect(b'(')?;
        let lane = self.typed_constant()?;
        self.text.expect(b')')?;
        let len = self.cx.types.lanes(ty).1;
        Ok(self.budget.splat(&mut self.cx, lane, len, self.text.origin())?)
    }

    /// The rest of an expression's operands, up to its closing parenthesis.
    fn expression_operands(&mut self) -> Result<Box<[Const]>> {
        let mut operands = Vec::new();
        while self.text.next_item(b')', operands.is_empty())? {
            operands.push(self.typed_constant()?);
        }
        Ok(operands.into())
    }

    fn gep_expression(&mut self) -> Result<Const> {
        let start = self.text.at;
        let inbounds = self.flags()?.contains(InstFlags::INBOUNDS);
        self.text.expect(b'(')?;
        let source = self.ty()?;
        self.text.expect(b',')?;
        let operands = self.expression_operands()?;
        let Some(ty) = typing::gep_type(&mut self.cx, source, &operands, typing::describe_constant)
        else {
            return error_at(start, "these indices do not fit the type");
        };
        Ok(self
            .cx
            .constants
            .intern(ty, ConstKind::Expr { op: Op::Gep(source), inbounds, operands }))
    }

    fn cast_expression(&mut self, op: CastOp) -> Result<Const> {
        self.text.expect(b'(')?;
        let value = self.typed_constant()?;
        self.text.expect_word("to")?;
        let ty = self.ty()?;
        self.text.expect(b')')?;
        if op == CastOp::Bitcast && self.cx.constants[value].ty == ty {
            return Ok(value);
        }
        let kind = ConstKind::Expr { op: Op::Cast(op), inbounds: false, operands: [value].into() };
        Ok(self.cx.constants.intern(ty, kind))
    }

    fn binary_expression(&mut self, op: BinaryOp, ty: Type) -> Result<Const> {
        self.flags()?;
        self.text.expect(b'(')?;
        let operands = self.expression_operands()?;
        let kind = ConstKind::Expr { op: Op::Binary(op), inbounds: false, operands };
        Ok(self.cx.constants.intern(ty, kind))
    }
}

/// The conversion with this keyword. An address is all there is to a DXIL pointer.
pub(super) fn cast_op(word: &str) -> Option<CastOp> {
    CastOp::from_name(word).or((word == "ptrtoaddr").then_some(CastOp::PtrToInt))
}

/// The words of any integer literal, lowest first, wrapped to hold at least `bits`.
fn integer_words(literal: &str, bits: u32) -> Option<Vec<u64>> {
    let (radix, digits) = match literal.split_once("0x") {
        Some(("u" | "s", digits)) => (16, digits),
        _ => (10, literal.strip_prefix('-').unwrap_or(literal)),
    };
    let mut words = vec![0u64; bits.div_ceil(64) as usize];
    let multiply_add = |words: &mut [u64], factor: u32, addend: u32| {
        words.iter_mut().fold(u128::from(addend), |carry, word| {
            let sum = u128::from(*word) * u128::from(factor) + carry;
            *word = sum as u64;
            sum >> 64
        });
    };
    for digit in digits.chars() {
        multiply_add(&mut words, radix, digit.to_digit(radix)?);
    }
    if literal.starts_with('-') {
        words.iter_mut().for_each(|word| *word = !*word);
        multiply_add(&mut words, 1, 1);
    } else if let (true, Some(top)) =
        (literal.starts_with('s'), words.iter().rposition(|&it| it != 0))
    {
        // LLVM takes the highest set bit of `s0x...` for the sign.
        words[top] |= !(u64::MAX >> words[top].leading_zeros());
        words[top + 1..].fill(u64::MAX);
    }
    (!digits.is_empty()).then_some(words)
}
