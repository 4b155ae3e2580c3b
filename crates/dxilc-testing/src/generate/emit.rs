//! Writing instructions into the function being made.

use std::fmt;

use super::Generator;
use super::types::{I1, I32, Ty, float_literal, int_literal, list};

/// A value, which prints with its type.
#[derive(Clone, Debug)]
pub(super) struct Value {
    pub ty: Ty,
    pub name: String,
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.ty, self.name)
    }
}

impl Value {
    pub(super) fn new(ty: &Ty, name: impl Into<String>) -> Self {
        Self { ty: ty.clone(), name: name.into() }
    }

    fn splat(ty: &Ty, literal: String) -> Self {
        match ty {
            Ty::Vector(_, lane) => Self::new(ty, format!("splat ({lane} {literal})")),
            _ => Self::new(ty, literal),
        }
    }

    pub(super) fn int(ty: &Ty, number: impl Into<num_bigint::BigInt>) -> Self {
        Self::splat(ty, int_literal(ty.width(), number))
    }

    pub(super) fn float(ty: &Ty, number: f64) -> Self {
        Self::splat(ty, float_literal(ty.width(), number))
    }

    pub(super) fn i32(number: u32) -> Self {
        Self::int(&I32, number)
    }

    /// The thread's index, which every function has under this name.
    pub(super) fn thread() -> Self {
        Self::new(&I32, "%thread")
    }

    pub(super) fn is_constant(&self) -> bool {
        !self.name.starts_with('%')
    }
}

impl Generator<'_> {
    pub(super) fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub(super) fn line(&mut self, text: impl fmt::Display) {
        self.function.lines.push(format!("  {text}"));
    }

    pub(super) fn emit(&mut self, ty: &Ty, text: String) -> Value {
        if *ty == Ty::Void {
            self.line(text);
            return Value::new(ty, "");
        }
        let name = self.fresh("%v");
        self.line(format_args!("{name} = {text}"));
        Value::new(ty, name)
    }

    /// `op` may have flags after it.
    pub(super) fn binary(&mut self, op: &str, left: &Value, right: &Value) -> Value {
        self.emit(&left.ty, format!("{op} {left}, {}", right.name))
    }

    pub(super) fn with_int(
        &mut self,
        op: &str,
        left: &Value,
        right: impl Into<num_bigint::BigInt>,
    ) -> Value {
        self.binary(op, left, &Value::int(&left.ty, right))
    }

    pub(super) fn compare(&mut self, predicate: &str, left: &Value, right: &Value) -> Value {
        let op = if left.ty.is_float() { "fcmp" } else { "icmp" };
        self.emit(&left.ty.with_lane(I1), format!("{op} {predicate} {left}, {}", right.name))
    }

    pub(super) fn select(&mut self, condition: &Value, yes: &Value, no: &Value) -> Value {
        self.emit(&yes.ty, format!("select {condition}, {yes}, {no}"))
    }

    pub(super) fn cast(&mut self, op: &str, value: &Value, to: &Ty) -> Value {
        self.emit(to, format!("{op} {value} to {to}"))
    }

    /// Truncates, or widens with `extension`.
    pub(super) fn resize(&mut self, extension: &str, value: &Value, to: &Ty) -> Value {
        match value.ty.width().cmp(&to.width()) {
            std::cmp::Ordering::Less => self.cast(extension, value, to),
            std::cmp::Ordering::Equal => value.clone(),
            std::cmp::Ordering::Greater => self.cast("trunc", value, to),
        }
    }

    pub(super) fn extract(&mut self, whole: &Value, index: usize) -> Value {
        let text = match whole.ty {
            Ty::Vector(..) => format!("extractelement {whole}, i32 {index}"),
            _ => format!("extractvalue {whole}, {index}"),
        };
        self.emit(&whole.ty.members()[index], text)
    }

    pub(super) fn insert(&mut self, whole: &Value, index: usize, member: &Value) -> Value {
        let text = match whole.ty {
            Ty::Vector(..) => format!("insertelement {whole}, {member}, i32 {index}"),
            _ => format!("insertvalue {whole}, {member}, {index}"),
        };
        self.emit(&whole.ty, text)
    }

    /// Builds a vector or aggregate member by member.
    pub(super) fn assemble(
        &mut self,
        ty: &Ty,
        mut member: impl FnMut(&mut Self, usize, &Ty) -> Value,
    ) -> Value {
        let mut whole = Value::new(ty, self.choices.word("poison undef"));
        for (index, member_type) in ty.members().iter().enumerate() {
            let member = member(self, index, member_type);
            whole = self.insert(&whole, index, &member);
        }
        whole
    }

    pub(super) fn call(
        &mut self,
        callee: &str,
        result: &Ty,
        args: &[Value],
        convergent: bool,
    ) -> Value {
        let token = self.function.token.as_ref().filter(|_| convergent);
        let bundle = token.map(|token| format!(" [ \"convergencectrl\"(token {token}) ]"));
        self.emit(
            result,
            format!("call {result} {callee}({}){}", list(args), bundle.unwrap_or_default()),
        )
    }

    /// Calls `llvm.<name>`. A number tells overloads apart, which LLVM also accepts.
    pub(super) fn intrinsic(&mut self, name: &str, result: &Ty, args: &[Value]) -> Value {
        let convergent = ["wave.", "quad.", "convergence.", "barrier", "getpointer"]
            .iter()
            .any(|it| name.contains(it));
        let signature = (result.to_string(), list(args.iter().map(|arg| &arg.ty)));
        let overloads = self.declarations.entry(name.into()).or_default();
        let index = overloads.iter().position(|known| *known == signature).unwrap_or_else(|| {
            overloads.push(signature);
            overloads.len() - 1
        });

        self.call(&overload_name(name, index), result, args, convergent)
    }
}

pub(super) fn overload_name(name: &str, index: usize) -> String {
    if index == 0 { format!("@llvm.{name}") } else { format!("@llvm.{name}.{index}") }
}
