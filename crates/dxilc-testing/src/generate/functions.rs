//! Functions: those that compute, and those that record a value in the results.

use super::emit::Value;
use super::flow::{Join, JoinId};
use super::types::{I32, Ty, list};
use super::{Feature, Generator, SLOTS};

/// The function being made.
#[derive(Default)]
pub(super) struct Function {
    pub result: Option<Ty>,
    /// Lines for the start of the entry block.
    pub prologue: Vec<String>,
    pub lines: Vec<String>,
    pub block: String,
    /// The values that dominate the current point.
    pub scope: Vec<Value>,
    pub joins: Vec<Join>,
    /// Where `continue` and `break` may go.
    pub exits: Vec<JoinId>,
    /// Whether every thread of the group gets here.
    pub is_uniform: bool,
    pub in_uniform_loop: bool,
    pub has_returned: bool,
    /// Whether it is defined which threads are here together.
    pub converges: bool,
    pub token: Option<String>,
}

/// A finished function.
#[derive(Clone)]
pub(super) struct Callee {
    name: String,
    result: Ty,
    params: Vec<Ty>,
    convergent: bool,
}

impl Generator<'_> {
    /// Makes a function, whose code up to the last return comes from `body`.
    pub(super) fn define(
        &mut self,
        head: &str,
        attributes: &str,
        function: Function,
        body: impl FnOnce(&mut Self),
    ) {
        let outer =
            std::mem::replace(&mut self.function, Function { block: "entry".into(), ..function });
        if self.has(Feature::Tokens) {
            let token =
                self.intrinsic("experimental.convergence.entry", &Ty::Other("token".into()), &[]);
            self.function.token = Some(token.name);
        }
        let thread = self.intrinsic("dx.flattened.thread.id.in.group", &I32, &[]);
        self.line(format_args!("%thread = add {thread}, 0"));
        self.function.prologue.append(&mut self.function.lines);
        body(self);
        self.finish_with_return();
        let Function { prologue, mut lines, joins, converges, token, .. } =
            std::mem::replace(&mut self.function, outer);
        joins.iter().for_each(|join| join.write_phis(&mut lines));
        let (convergent, code) = (
            if converges || token.is_some() { "convergent " } else { "" },
            [prologue, lines].concat().join("\n"),
        );
        self.definitions +=
            &format!("define {head} {convergent}{attributes} {{\nentry:\n{code}\n}}\n\n");
    }

    pub(super) fn finish_with_return(&mut self) {
        let value = self.function.result.clone().map(|ty| self.value(&ty).to_string());
        self.line(format_args!("ret {}", value.as_deref().unwrap_or("void")));
    }

    pub(super) fn called(&mut self, result: &Ty) -> Option<Value> {
        let convergent = self.may_use_waves();
        let suits =
            |callee: &&Callee| callee.result == *result && (convergent || !callee.convergent);
        let callee = match self.choices.any(self.callees.iter().filter(suits)).cloned() {
            Some(known) if self.choices.percent(50) => known,
            _ if self.statement_depth < 3 => self.new_callee(result, convergent),
            _ => return None,
        };
        let args: Vec<_> = callee.params.iter().map(|ty| self.value(ty)).collect();
        Some(self.call(&callee.name, result, &args, true))
    }

    fn new_callee(&mut self, result: &Ty, convergent: bool) -> Callee {
        let mut params = vec![I32];
        params.extend((0..self.choices.below(4)).map(|_| self.any_type()));
        let scope: Vec<_> = params.iter().map(|ty| Value::new(ty, self.fresh("%param"))).collect();
        let name = self.fresh("@function");
        let head = format!("internal {result} {name}({})", list(&scope));
        let function = Function {
            result: Some(result.clone()),
            scope,
            converges: convergent,
            ..Function::default()
        };
        let (attributes, depth) = (
            self.choices.word("alwaysinline noinline nounwind"),
            std::mem::take(&mut self.expression_depth),
        );
        self.statement_depth += 2;
        self.define(&head, attributes, function, |this| this.statements(3));
        (self.statement_depth, self.expression_depth) = (self.statement_depth - 2, depth);
        let callee = Callee { name, result: result.clone(), params, convergent };
        self.callees.push(callee.clone());
        callee
    }

    /// Mixes every bit of a value into one of the thread's result words.
    pub(super) fn observe(&mut self, value: &Value) {
        let index =
            self.observed_types.iter().position(|ty| *ty == value.ty).unwrap_or_else(|| {
                let head = format!(
                    "internal void @observe{}(i32 %slot, {} %value)",
                    self.observed_types.len(),
                    value.ty
                );
                self.define(&head, "nounwind", Function::default(), |this| {
                    let slot = this.result_slot(0, &I32, &Value::new(&I32, "%slot"));
                    let before = this.load(&slot);
                    let after = this.mixed(before, &Value::new(&value.ty, "%value"));
                    this.store(&slot, &after);
                });
                self.observed_types.push(value.ty.clone());
                self.observed_types.len() - 1
            });
        self.observations += 1;
        let args = [Value::i32(self.observations % SLOTS), value.clone()];
        self.call(&format!("@observe{index}"), &Ty::Void, &args, true);
    }

    fn mixed(&mut self, hash: Value, value: &Value) -> Value {
        match value.ty {
            Ty::Int(width) => (0..width).step_by(32).fold(hash, |hash, start| {
                let part =
                    if start == 0 { value.clone() } else { self.with_int("lshr", value, start) };
                let (word, hash) =
                    (self.resize("zext", &part, &I32), self.with_int("mul", &hash, 31));
                self.binary("add", &hash, &word)
            }),
            Ty::Float(width) => {
                let value = self.settled(value);
                let bits = self.cast("bitcast", &value, &Ty::Int(width));
                self.mixed(hash, &bits)
            }
            _ => (0..value.ty.members().len()).fold(hash, |hash, index| {
                let member = self.extract(value, index);
                self.mixed(hash, &member)
            }),
        }
    }
}
