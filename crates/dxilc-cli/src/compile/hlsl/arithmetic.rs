//! Arithmetic that clang does in too small a type.
//!
//! It adds, negates and shifts `bool` values in one bit, where DXC takes `int`. And for a vector's
//! `*=` and its kin, it first converts the right side to the left one's type, so `i2 *= 0.5` is 0.

use super::edits::Edits;
use super::syntax::{Node, Refusal};
use super::warnings::Warning;

const HELPERS: &str = include_str!("../../../header/arithmetic.h");
const UPDATES: [(&str, &str); 5] =
    [("+=", "add"), ("-=", "subtract"), ("*=", "multiply"), ("/=", "divide"), ("%=", "modulo")];
/// The updates whose result also depends on the signedness.
const DIVISIONS: &[(&str, &str)] = UPDATES.split_at(3).1;

/// Whether clang's IR or its warnings show that there may be something to mend.
pub(super) fn is_suspected(ir: &[u8], hints: &[Warning]) -> bool {
    let has_integer_matrix = !hints.is_empty() && has_integer_matrix(ir);
    let is_telling = |Warning { name, text }: &Warning| {
        let updates_vector = |ops: &[(&str, &str)]| {
            text.contains("vector") && ops.iter().any(|it| text.contains(it.0))
        };
        match name.split('-').next() {
            // These two are common, and mostly harmless.
            Some("float") => updates_vector(&UPDATES) || has_integer_matrix,
            Some("sign") => updates_vector(DIVISIONS),
            _ => true,
        }
    };
    hints.iter().any(is_telling) || computes_with_bits(ir)
}

/// From version 23 on, clang keeps a matrix as an array of vectors.
fn has_integer_matrix(ir: &[u8]) -> bool {
    ["i16>]", "i32>]", "i64>]"].iter().any(|end| memchr::memmem::find(ir, end.as_bytes()).is_some())
}

fn computes_with_bits(ir: &[u8]) -> bool {
    memchr::memmem::find_iter(ir, " = ").any(|at| {
        let mut words = ir[at + " = ".len()..].split(|&byte| byte == b' ');
        let is_flag = |word: &&[u8]| matches!(*word, b"nsw" | b"nuw" | b"x" | [b'<', ..]);
        matches!(words.next(), Some(b"add" | b"sub" | b"shl" | b"lshr"))
            && matches!(words.find(|word| !is_flag(word)), Some(b"i1" | b"i1>"))
    })
}

pub(super) fn mend(source: &str, root: &Node, edits: &mut Edits) -> Result<(), Refusal> {
    let mut refusal = None;
    root.walk(&mut |_, node| {
        let converts = |it: &Node, how| it.kind == "ImplicitCastExpr" && it.cast_kind == how;
        let truncates = |operand: &Node| converts(operand, "FloatingToIntegral");
        match (node.kind, node.opcode, &node.inner[..]) {
            ("BinaryOperator", "+" | "-" | "*" | "/" | "%" | "<<" | ">>", operands)
            | ("UnaryOperator", "-" | "~", operands)
                if node.is_bool() =>
            {
                operands.iter().for_each(|it| edits.call("__arithmetic::_number", it.span(), 2));
                edits.replace(0..0, HELPERS);
            }
            ("BinaryOperator" | "CompoundAssignOperator", opcode, operands)
                if opcode != "=" && node.matrix().is_some() && operands.iter().any(truncates) =>
            {
                let cause = "clang would round this float first; cast the matrix to floats";
                refusal.get_or_insert(node.refusal(cause.into()));
            }
            ("CompoundAssignOperator", opcode, [place, value]) if node.is_vector() => {
                let divides = DIVISIONS.iter().any(|it| it.0 == opcode);
                let changes_sign = divides && converts(value, "IntegralCast");
                if !(node.is_bool() || truncates(value) || changes_sign) {
                    return;
                }
                let Some((_, name)) = UPDATES.iter().find(|it| it.0 == opcode) else { return };
                let start = place.span().end;
                let gap = source.get(start..value.span().start).and_then(|it| it.find(opcode));
                let Some(at) = gap.map(|offset| start + offset) else { return };
                edits.call(&format!("__arithmetic::_{name}"), node.span(), 0);
                edits.replace(at..at + opcode.len(), ",");
                edits.replace(0..0, HELPERS);
            }
            _ => {}
        }
    });
    refusal.map_or(Ok(()), Err)
}
