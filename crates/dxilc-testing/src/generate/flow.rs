//! Statements and control flow.

use super::emit::Value;
use super::types::{I1, I32, Ty, list};
use super::{Feature, Generator};

const MAX_STATEMENT_DEPTH: u32 = 4;

/// A block with several ways in, and phis of types that are chosen beforehand.
pub(super) struct Join {
    label: String,
    phis: Vec<Value>,
    /// The locals that stand in for the phis, if any do.
    variables: Vec<Value>,
    /// For each edge, the block that it leaves and a value for each phi.
    edges: Vec<(String, Vec<Value>)>,
    /// The line that the phis replace, once the block is placed.
    line: usize,
}

/// An index into the function's joins.
pub(super) type JoinId = usize;

impl Join {
    pub(super) fn write_phis(&self, lines: &mut [String]) {
        for (index, phi) in self.phis.iter().enumerate().skip(self.variables.len()) {
            let edges = self
                .edges
                .iter()
                .map(|(from, values)| format!("[ {}, %{from} ]", values[index].name));
            lines[self.line] += &format!("\n  {} = phi {} {}", phi.name, phi.ty, list(edges));
        }
    }
}

impl Generator<'_> {
    /// A join whose first phis have the given types.
    pub(super) fn join(&mut self, first: &[Ty]) -> JoinId {
        let mut types = first.to_vec();
        types.extend((0..self.choices.below(3)).map(|_| self.any_type()));
        let phis = types.iter().map(|ty| Value::new(ty, self.fresh("%phi"))).collect();
        let label = self.fresh("join");
        let has_no_phis = self.has(Feature::NoPhis);
        let in_memory =
            types.iter().take_while(|ty| has_no_phis && (ty.is_storable() || !ty.is_data()));
        let variables = in_memory.map(|ty| self.alloca(ty)).collect();
        self.function.joins.push(Join { label, phis, variables, edges: Vec::new(), line: 0 });
        self.function.joins.len() - 1
    }

    /// Makes values for a join's phis, and gives the operand of a terminator that goes there.
    pub(super) fn edge(&mut self, join: JoinId, first: &[Value]) -> String {
        let (from, known) = (self.function.block.clone(), &self.function.joins[join]);
        let values = match known.edges.iter().find(|(block, _)| *block == from) {
            Some((_, same)) => same.clone(),
            None => {
                let phis = known.phis[first.len()..].to_vec();
                first.iter().cloned().chain(phis.iter().map(|phi| self.value(&phi.ty))).collect()
            }
        };
        for (variable, value) in self.function.joins[join].variables.clone().iter().zip(&values) {
            self.store(variable, value);
        }
        self.function.joins[join].edges.push((from, values));
        format!("label %{}", self.function.joins[join].label)
    }

    pub(super) fn jump(&mut self, join: JoinId, first: &[Value]) {
        let target = self.edge(join, first);
        self.line(format_args!("br {target}"));
    }

    pub(super) fn start_block(&mut self, label: &str) {
        self.function.lines.push(format!("{label}:"));
        self.function.block = label.into();
    }

    /// Continues at a join, and gives its phis.
    pub(super) fn place(&mut self, join: JoinId) -> Vec<Value> {
        self.function.joins[join].line = self.function.lines.len();
        let Join { label, phis, variables, .. } = &self.function.joins[join];
        let (label, phis, variables) = (label.clone(), phis.clone(), variables.clone());
        self.start_block(&label);
        for (variable, phi) in variables.iter().zip(&phis) {
            self.line(format_args!("{} = load {}, {variable}", phi.name, phi.ty));
        }
        self.function.scope.extend(phis.iter().cloned());
        phis
    }

    /// Makes code that does not dominate what follows it.
    pub(super) fn nested(&mut self, is_uniform: bool, make: impl FnOnce(&mut Self)) {
        let function = &mut self.function;
        let saved =
            (function.scope.len(), function.is_uniform, function.converges, function.token.clone());
        function.is_uniform &= is_uniform;
        self.statement_depth += 1;
        make(self);
        self.statement_depth -= 1;
        let function = &mut self.function;
        function.scope.truncate(saved.0);
        (function.is_uniform, function.converges, function.token) =
            (saved.1 && !function.has_returned, saved.2, saved.3);
    }

    pub(super) fn statements(&mut self, most: u32) {
        let known = self.function.scope.len();
        for _ in 0..self.choices.between(most.div_ceil(2), most) {
            if self.budget > 0 {
                self.budget -= 1;
                self.statement();
            }
        }
        for index in known..self.function.scope.len() {
            let value = self.function.scope[index].clone();
            if matches!(value.ty, Ty::Pointer(_, place) if place.writable)
                && self.choices.percent(50)
            {
                let contents = self.load(&value);
                self.observe(&contents);
            } else if value.name.starts_with("%phi") && value.ty.is_data() {
                self.observe(&value);
            }
        }
    }

    fn statement(&mut self) {
        let may_nest = self.statement_depth < MAX_STATEMENT_DEPTH;
        match self.choices.below(22) {
            0 | 1 if may_nest && self.has(Feature::Branches) => self.conditional(),
            2 if may_nest && self.has(Feature::Switches) => self.switch(),
            3 | 4 if may_nest && self.has(Feature::Loops) => self.counted_loop(),
            5 if may_nest && self.has(Feature::Irreducible) => self.tangle(),
            6 | 7
                if may_nest && self.has(Feature::EarlyExits) && !self.function.in_uniform_loop =>
            {
                self.early_exit()
            }
            19 if may_nest && self.has(Feature::Branches) => self.guarded(),
            8..=10 => drop(self.assignment()),
            11 if self.has(Feature::MemoryCalls) => drop(self.block_write()),
            12 if self.has(Feature::Atomics) => drop(self.private_atomic()),
            13 | 14 if self.has(Feature::Buffers) => self.resource_statement(),
            15 if self.has(Feature::Groupshared) && self.function.is_uniform => self.exchange(),
            16 if self.has(Feature::Floats) => self.approximation(),
            17 | 18 if self.may_use_waves() => {
                if let Some(value) = self.wave_value(&I32) {
                    self.observe(&value);
                }
            }
            _ => {
                let ty = self.data_type();
                let value = self.new_value(&ty);
                self.observe(&value);
            }
        }
    }

    fn arm(&mut self, label: &str, after: JoinId) {
        self.nested(false, |this| {
            this.start_block(label);
            this.statements(2);
            this.jump(after, &[]);
        });
    }

    fn conditional(&mut self) {
        let (condition, after) = (self.value(&I1), self.join(&[]));
        let (yes, no) = (self.fresh("then"), self.fresh("else"));
        let has_else = self.choices.percent(50);
        let otherwise = if has_else { format!("label %{no}") } else { self.edge(after, &[]) };
        let hint = self.branch_hint();
        self.line(format_args!("br {condition}, label %{yes}, {otherwise}{hint}"));
        self.arm(&yes, after);
        if has_else {
            self.arm(&no, after);
        }
        self.place(after);
    }

    /// `[branch]`, `[flatten]` or nothing.
    fn branch_hint(&mut self) -> String {
        match self.choices.below(6) {
            kind @ 1..=2 => format!(
                ", !hlsl.controlflow.hint {}",
                self.node(format!("!{{!\"hlsl.controlflow.hint\", i32 {kind}}}"))
            ),
            _ => String::new(),
        }
    }

    /// A division or a load that only its condition makes safe.
    fn guarded(&mut self) {
        let (number, len) = (self.number_below(8), self.choices.between(2, 5));
        let array = self
            .place_for(&I32.array(len), false)
            .map(|place| self.value(&I32.array(len).pointer(place)));
        let array = array.filter(|_| self.choices.percent(60));
        let predicate = if array.is_some() { "ult" } else { "ne" };
        let (is_safe, otherwise) =
            (self.compare(predicate, &number, &Value::i32(len)), self.value(&I32));
        let (after, yes, hint) = (self.join(&[I32]), self.fresh("safe"), self.branch_hint());
        let skip = self.edge(after, std::slice::from_ref(&otherwise));
        self.line(format_args!("br {is_safe}, label %{yes}, {skip}{hint}"));
        self.nested(false, |this| {
            this.start_block(&yes);
            let result = match array {
                Some(array) => {
                    let element = this.element(&array, &number);
                    this.load(&element)
                }
                None => {
                    let divisor = this.with_int("sub", &number, len);
                    this.binary("udiv", &otherwise, &divisor)
                }
            };
            this.jump(after, &[result]);
        });
        self.place(after);
    }

    fn switch(&mut self) {
        let (count, after) = (self.choices.between(1, 4), self.join(&[]));
        let ty = Some(self.int_type()).filter(|ty| ty.width() > 2).unwrap_or(I32);
        let (index, is_complete) = (self.number_below(count + 1), self.choices.percent(25));
        let (index, start) =
            (self.resize("zext", &index, &ty), self.choices.pick(&[0, 0, -2, 100]));
        let selector = self.with_int("add", &index, start);
        let (mut arms, mut targets) = (Vec::new(), Vec::<String>::new());
        for _ in 0..=count {
            let target = match self.choices.below(5) {
                0 => self.edge(after, &[]),
                1 if !arms.is_empty() => format!("label %{}", self.choices.pick(&arms)),
                _ => {
                    arms.push(self.fresh("case"));
                    format!("label %{}", arms[arms.len() - 1])
                }
            };
            targets.push(target);
        }
        let never = self.fresh("never");
        let default =
            if is_complete { format!("label %{never}") } else { targets.pop().unwrap_or_default() };
        let cases = (start..)
            .zip(targets)
            .map(|(case, target)| format!(" {}, {target}", Value::int(&ty, case)));
        self.line(format_args!("switch {selector}, {default} [{} ]", cases.collect::<String>()));
        if is_complete {
            self.start_block(&never);
            self.line("unreachable");
        }
        arms.iter().for_each(|arm| self.arm(arm, after));
        self.place(after);
    }

    /// A conditional `continue`, `break` or `return`, also out of several loops.
    fn early_exit(&mut self) {
        let (condition, [leave, stay]) =
            (self.value(&I1), ["leave", "stay"].map(|it| self.fresh(it)));
        self.line(format_args!("br {condition}, label %{leave}, label %{stay}"));
        let exit = self
            .choices
            .any(self.function.exits.iter().copied())
            .filter(|_| self.choices.percent(85));
        self.function.has_returned |= exit.is_none();
        self.nested(false, |this| {
            this.start_block(&leave);
            // Only a token says whether such a block belongs to an iteration.
            this.function.converges &= this.function.token.is_some();
            this.statements(2);
            match exit {
                Some(join) => this.jump(join, &[]),
                None => this.finish_with_return(),
            }
        });
        self.start_block(&stay);
    }

    /// Blocks that go to each other at random for a few steps, which makes irreducible cycles.
    fn tangle(&mut self) {
        let nodes: Vec<_> = (0..self.choices.between(2, 4)).map(|_| self.join(&[I32])).collect();
        let (after, steps) = (self.join(&[]), self.number_below(5));
        self.branch_among(&nodes[..2], &steps);
        for (index, &node) in nodes.iter().enumerate() {
            self.nested(false, |this| {
                // Convergence in such a cycle is left to the implementation.
                this.function.converges = false;
                let steps = this.place(node).swap_remove(0);
                this.statements(1);
                let (is_done, more) =
                    (this.compare("eq", &steps, &Value::i32(0)), this.fresh("more"));
                let exit = this.edge(after, &[]);
                this.line(format_args!("br {is_done}, {exit}, label %{more}"));
                this.start_block(&more);
                let (rest, other) = (this.with_int("sub", &steps, 1), this.choices.pick(&nodes));
                this.branch_among(&[nodes[(index + 1) % nodes.len()], other], &rest);
            });
        }
        self.place(after);
    }

    fn branch_among(&mut self, joins: &[JoinId], steps: &Value) {
        let condition = self.value(&I1);
        let targets: Vec<_> =
            joins.iter().map(|&join| self.edge(join, std::slice::from_ref(steps))).collect();
        self.line(format_args!("br {condition}, {}", list(targets)));
    }
}
