//! Loops that count.

use super::Generator;
use super::emit::Value;
use super::flow::JoinId;
use super::types::{I32, Ty};

/// A counter goes by `step` for as long as it compares with `end` by `predicate`.
struct Count {
    counter: Value,
    step: i32,
    end: Value,
    predicate: &'static str,
}

impl Generator<'_> {
    pub(super) fn counted_loop(&mut self) {
        let is_uniform = self.choices.percent(35);
        let counter_type = Some(self.int_type()).filter(|ty| ty.width() > 6).unwrap_or(I32);
        let (start, step, predicates) = self.choices.pick(&[
            (0, 1, "ult slt ne ule"),
            (0, 1, "ult slt"),
            (-3, 2, "slt sle"),
            (5, 3, "ult ule"),
            (2, -1, "sgt sge ne"),
            (20, -3, "ugt uge sgt"),
        ]);
        let end = if is_uniform {
            Value::int(&counter_type, start + step * self.choices.between(1, 4) as i32)
        } else {
            let rounds = self.number_below(4);
            let rounds = self.resize("zext", &rounds, &counter_type);
            let distance = self.with_int("mul", &rounds, step);
            self.with_int("add", &distance, start + step)
        };
        let predicate = self.choices.word(predicates);
        let [header, latch, after] =
            [&[counter_type.clone()][..], &[], &[]].map(|first| self.join(first));
        self.jump(header, &[Value::int(&counter_type, start)]);
        let counter = self.place(header).swap_remove(0);
        let outer_is_uniform = self.function.in_uniform_loop;
        self.nested(is_uniform, |this| {
            if this.function.token.is_some() {
                let token = this.intrinsic(
                    "experimental.convergence.loop",
                    &Ty::Other("token".into()),
                    &[],
                );
                this.function.token = Some(token.name);
            }
            this.function.in_uniform_loop |= this.function.is_uniform;
            this.loop_body(&Count { counter, step, end, predicate }, [header, latch, after]);
        });
        self.function.in_uniform_loop = outer_is_uniform;
        self.place(after);
    }

    fn loop_body(&mut self, count: &Count, [header, latch, after]: [JoinId; 3]) {
        let &Count { ref counter, step, ref end, predicate } = count;
        let word = self.resize("zext", counter, &I32);
        self.function.scope.push(word);
        let tests_first = self.choices.percent(50);
        if tests_first {
            let (more, body, exit) =
                (self.compare(predicate, counter, end), self.fresh("body"), self.edge(after, &[]));
            self.line(format_args!("br {more}, label %{body}, {exit}"));
            self.start_block(&body);
        }
        self.function.exits.extend([latch, after]);
        self.nested(true, |this| {
            this.statements(3);
            this.jump(latch, &[]);
        });
        self.function.exits.truncate(self.function.exits.len() - 2);
        self.place(latch);
        let (op, sign) = self.choices.pick(&[("add", 1), ("add nsw", 1), ("sub nsw", -1)]);
        let next = self.with_int(op, counter, sign * step);
        let (again, hint) = (self.edge(header, std::slice::from_ref(&next)), self.loop_hint());
        if tests_first {
            self.line(format_args!("br {again}{hint}"));
        } else {
            let (more, exit) = (self.compare(predicate, &next, end), self.edge(after, &[]));
            self.line(format_args!("br {more}, {again}, {exit}{hint}"));
        }
    }

    fn loop_hint(&mut self) -> String {
        let hint = self.choices.pick(&[
            "mustprogress\"",
            "unroll.full\"",
            "unroll.enable\"",
            "unroll.disable\"",
            "unroll.count\", i32 2",
        ]);
        if self.choices.percent(30) {
            return String::new();
        }
        let (hint, own) = (self.node(format!("!{{!\"llvm.loop.{hint}}}")), self.nodes.len());
        format!(", !llvm.loop {}", self.node(format!("distinct !{{!{own}, {hint}}}")))
    }
}
