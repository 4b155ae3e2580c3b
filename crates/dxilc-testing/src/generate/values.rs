//! Making a value of a wanted type, in ways that suit any type.

use super::emit::Value;
use super::types::{I1, I32, Place, Ty, list};
use super::{Feature, Generator};

const MAX_EXPRESSION_DEPTH: u32 = 3;

impl Generator<'_> {
    /// A value of this type: one in scope, a constant or a new one. It is never poison.
    pub(super) fn value(&mut self, ty: &Ty) -> Value {
        if self.expression_depth < MAX_EXPRESSION_DEPTH
            && self.budget > 0
            && self.choices.percent(45)
        {
            return self.new_value(ty);
        }
        let constant_percent = if self.has(Feature::Constants) { 80 } else { 20 };
        if ty.is_data() && self.choices.percent(constant_percent) {
            return Value::new(ty, self.literal(ty));
        }
        let known = self.choices.any(self.function.scope.iter().filter(|value| value.ty == *ty));
        known.cloned().unwrap_or_else(|| self.remember(|this| this.first_value(ty)))
    }

    pub(super) fn values<const COUNT: usize>(&mut self, ty: &Ty) -> [Value; COUNT] {
        std::array::from_fn(|_| self.value(ty))
    }

    pub(super) fn new_value(&mut self, ty: &Ty) -> Value {
        self.budget = self.budget.saturating_sub(1);
        self.remember(|this| this.of_any_type(ty).unwrap_or_else(|| this.of_own_type(ty)))
    }

    fn remember(&mut self, make: impl FnOnce(&mut Self) -> Value) -> Value {
        self.expression_depth += 1;
        let value = make(self);
        self.expression_depth -= 1;
        self.function.scope.push(value.clone());
        value
    }

    /// An `i32` that most likely differs between threads.
    pub(super) fn word(&mut self) -> Value {
        let words = self.function.scope.iter().filter(|value| value.ty == I32);
        self.choices.any(words).cloned().unwrap_or_else(Value::thread)
    }

    /// An integer less than `end`, of some type that indexes take.
    pub(super) fn index_below(&mut self, end: u32) -> Value {
        let index = self.number_below(end);
        let is_wide = self.sometimes(Feature::Int64, 25);
        self.resize("zext", &index, &Ty::Int(if is_wide { 64 } else { 32 }))
    }

    /// An `i32` less than `end`.
    pub(super) fn number_below(&mut self, end: u32) -> Value {
        if self.choices.percent(35) {
            return Value::i32(self.choices.below(end));
        }
        let word = self.word();
        if end.is_power_of_two() {
            self.with_int("and", &word, end - 1)
        } else {
            self.with_int("urem", &word, end)
        }
    }

    /// A value that needs no other but a word.
    fn first_value(&mut self, ty: &Ty) -> Value {
        match ty {
            Ty::Int(1) => {
                let (word, bit) = (self.word(), self.choices.below(8));
                let shifted = self.with_int("lshr", &word, bit);
                self.cast("trunc", &shifted, ty)
            }
            &Ty::Int(width) => {
                let word = self.word();
                let word = self.resize("sext", &word, ty);
                let factor = Value::new(ty, self.literal(ty));
                if width > 32 {
                    self.binary("mul", &word, &factor)
                } else {
                    self.binary("xor", &word, &factor)
                }
            }
            Ty::Float(_) => {
                let word = self.word();
                let small = self.with_int("srem", &word, 200);
                let whole = self.cast("sitofp", &small, ty);
                self.binary("fmul", &whole, &Value::float(ty, 0.25))
            }
            Ty::Pointer(to, place) => self.pointer_into_new_object(to, *place),
            Ty::Handle { .. } => self.handle(ty),
            _ => self.assemble(ty, |this, _, member| this.value(member)),
        }
    }

    fn of_own_type(&mut self, ty: &Ty) -> Value {
        match ty {
            Ty::Pointer(to, place) => self.pointer(to, *place),
            Ty::Array(..) | Ty::Struct(_) => {
                let (whole, index) =
                    (self.value(ty), self.choices.below(ty.members().len() as u32) as usize);
                let member = self.value(&ty.members()[index]);
                self.insert(&whole, index, &member)
            }
            Ty::Vector(len, lane) if self.choices.percent(35) => self.rearranged(*len, lane),
            _ if ty.width() == 0 => self.first_value(ty),
            _ if ty.is_float() => self.float_value(ty),
            _ => self.int_value(ty),
        }
    }

    fn of_any_type(&mut self, ty: &Ty) -> Option<Value> {
        let may_choose = ty.is_data() || self.has(Feature::PointerChoices);
        let is_number = ty.width() > 0;
        Some(match self.choices.below(if ty.is_data() { 20 } else { 10 }) {
            0 | 1 if may_choose => {
                let shape = if self.choices.percent(60) { ty.with_lane(I1) } else { I1 };
                let (condition, [yes, no]) = (self.value(&shape), self.values(ty));
                self.select(&condition, &yes, &no)
            }
            2 if may_choose && self.has(Feature::Locals) && (ty.is_storable() || !ty.is_data()) => {
                self.spilled(ty)
            }
            10 if self.has(Feature::Freeze) => self.frozen(ty),
            11..=13 if ty.is_storable() => {
                let place = self.place_for(ty, false)?;
                let pointer = self.value(&ty.clone().pointer(place));
                self.load(&pointer)
            }
            14 if self.has(Feature::Aggregates) => {
                let container = self.container_of(ty.clone());
                let mut value = self.value(&container);
                while value.ty != *ty {
                    let members = value.ty.members().into_iter().enumerate();
                    let index = self.choices.any(members.filter(|(_, it)| it.contains(ty)))?.0;
                    value = self.extract(&value, index);
                }
                value
            }
            15 if is_number && ty.lane() == ty && self.has(Feature::Vectors) => {
                let len = self.lane_count();
                let (vector, index) = (self.value(&ty.clone().vector(len)), self.index_below(len));
                self.emit(ty, format!("extractelement {vector}, {index}"))
            }
            16 if is_number && self.has(Feature::Bitcasts) => self.reinterpreted(ty)?,
            17 if self.has(Feature::Calls) => self.called(ty)?,
            18 | 19 if is_number && self.may_use_waves() => self.wave_value(ty)?,
            _ => return None,
        })
    }

    fn rearranged(&mut self, len: u32, lane: &Ty) -> Value {
        let ty = lane.clone().vector(len);
        match self.choices.below(8) {
            0..=2 => {
                let (vector, element, index) =
                    (self.value(&ty), self.value(lane), self.index_below(len));
                self.emit(&ty, format!("insertelement {vector}, {element}, {index}"))
            }
            3 if self.has(Feature::Intrinsics) => {
                let rows = self
                    .choices
                    .any((1..=len).filter(|rows| len.is_multiple_of(*rows)))
                    .unwrap_or(1);
                let args = [self.value(&ty), Value::i32(rows), Value::i32(len / rows)];
                self.intrinsic("matrix.transpose", &ty, &args)
            }
            _ => {
                let source_len = self.lane_count();
                let [left, right] = self.values(&lane.clone().vector(source_len));
                let mask = list((0..len).map(|_| Value::i32(self.choices.below(source_len * 2))));
                self.emit(&ty, format!("shufflevector {left}, {right}, <{len} x i32> <{mask}>"))
            }
        }
    }

    /// Every use of a frozen value sees the same bits, even if it was poison.
    fn frozen(&mut self, ty: &Ty) -> Value {
        let value = self.value(ty);
        if !matches!(ty.lane(), Ty::Int(_)) || self.choices.percent(50) {
            return self.emit(ty, format!("freeze {value}"));
        }
        let nothing = self.choices.word("poison undef");
        let unknown = self.emit(ty, format!("freeze {ty} {nothing}"));
        let hidden = self.binary("add", &value, &unknown);
        self.binary("sub", &hidden, &unknown)
    }

    /// Passes a value through a local, as unoptimized code does, even a pointer or a handle.
    fn spilled(&mut self, ty: &Ty) -> Value {
        let (len, fills_all) = (self.choices.between(1, 3), self.choices.percent(50));
        let wanted = self.index_below(len);
        let (slots, slot) =
            (self.alloca(&ty.clone().array(len)), ty.clone().pointer(Place::PRIVATE));
        let written =
            if fills_all { (0..len).map(Value::i32).collect() } else { vec![wanted.clone()] };
        for index in written {
            let value = self.value(ty);
            let pointer = self.emit(&slot, format!("getelementptr {ty}, {slots}, {index}"));
            self.store(&pointer, &value);
        }
        let pointer = self.emit(&slot, format!("getelementptr {ty}, {slots}, {wanted}"));
        self.load(&pointer)
    }

    fn reinterpreted(&mut self, ty: &Ty) -> Option<Value> {
        let total = ty.width() * ty.lane_count();
        let lane = self.scalar_type();
        let len = total / lane.width();
        let source = if total.is_multiple_of(lane.width()) && len <= 16 {
            if len == 1 { lane } else { lane.vector(len) }
        } else if total <= 64 || (total <= 256 && self.has(Feature::Wide)) {
            Ty::Int(total)
        } else {
            return None;
        };
        let value = self.value(&source);
        let value = self.settled(&value);
        Some(self.cast("bitcast", &value, ty))
    }

    /// Replaces each NaN, since arithmetic leaves its sign and payload open.
    pub(super) fn settled(&mut self, value: &Value) -> Value {
        if value.ty.all_scalars(&|scalar| !scalar.is_float()) {
            return value.clone();
        }
        if value.ty.is_float() {
            let is_nan = self.compare("uno", value, value);
            return self.select(&is_nan, &Value::float(&value.ty, 7.0), value);
        }
        self.assemble(&value.ty, |this, index, _| {
            let member = this.extract(value, index);
            this.settled(&member)
        })
    }
}
