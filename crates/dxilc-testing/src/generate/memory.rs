//! Objects, pointers into them, and what is done through pointers.

use super::emit::Value;
use super::types::{I1, I8, I32, Place, Ty};
use super::{Feature, Generator};

const GROUPSHARED_BYTES: u32 = 16 << 10;

impl Value {
    pub(super) fn target(&self) -> (&Ty, Place) {
        let Ty::Pointer(to, place) = &self.ty else { panic!("{self} is no pointer") };
        (to, *place)
    }

    fn align(&self) -> u32 {
        let (to, place) = self.target();
        if place.aligned { to.align() } else { 1 }
    }
}

impl Generator<'_> {
    pub(super) fn load(&mut self, pointer: &Value) -> Value {
        let to = pointer.target().0;
        self.emit(to, format!("load {to}, {pointer}, align {}", pointer.align()))
    }

    pub(super) fn store(&mut self, pointer: &Value, value: &Value) {
        self.line(format_args!("store {value}, {pointer}, align {}", pointer.align()));
    }

    /// Stores some value whose bits are all determined.
    fn store_any(&mut self, pointer: &Value) {
        let value = self.value(pointer.target().0);
        let value = self.settled(&value);
        self.store(pointer, &value);
    }

    /// Memory in which this shader may keep a value of this type.
    pub(super) fn place_for(&mut self, ty: &Ty, writable: bool) -> Option<Place> {
        let has_private =
            [Feature::Locals, Feature::Statics, Feature::Buffers].map(|it| self.has(it));
        let place = match self.choices.below(8) {
            0 | 1
                if self.has(Feature::Groupshared) && self.groupshared_bytes < GROUPSHARED_BYTES =>
            {
                Place::GROUPSHARED
            }
            2 | 3
                if !writable
                    && self.has(Feature::CBuffers)
                    && self.is_native(ty.lane())
                    && ty.lane_count() <= 4 =>
            {
                return Some(Place::CBUFFER);
            }
            4 | 5 if has_private.contains(&true) => Place { writable, ..Place::PRIVATE },
            _ if has_private.contains(&true) => Place::PRIVATE,
            _ => return None,
        };
        Some(Place { aligned: !(ty.is_dense() && self.sometimes(Feature::Unaligned, 20)), ..place })
    }

    pub(super) fn alloca(&mut self, ty: &Ty) -> Value {
        let name = self.fresh("%local");
        self.function.prologue.push(format!("  {name} = alloca {ty}, align {}", ty.align()));
        Value::new(&ty.clone().pointer(Place::PRIVATE), name)
    }

    pub(super) fn groupshared(&mut self, ty: &Ty) -> Value {
        let name = self.fresh("@shared");
        let definition = self.choices.pick(&[("external hidden", ""), ("internal", " undef")]);
        self.globals.push(format!(
            "{name} = {} addrspace(3) global {ty}{}, align {}",
            definition.0,
            definition.1,
            ty.align()
        ));
        self.groupshared_bytes += ty.size();
        Value::new(&ty.clone().pointer(Place::GROUPSHARED), name)
    }

    /// Element `index` of an array or vector.
    pub(super) fn element(&mut self, whole: &Value, index: &Value) -> Value {
        let (outer, place) = whole.target();
        let element = outer.members().swap_remove(0);
        let (source, indices) = match self.choices.below(4) {
            0 => (element.to_string(), index.to_string()),
            1 => (format!("[{} x i8]", element.size()), index.to_string()),
            2 if self.has(Feature::Puns) => {
                ("i8".into(), self.with_int("mul", index, element.size()).to_string())
            }
            _ => (outer.to_string(), format!("i32 0, {index}")),
        };
        self.gep(&element.pointer(place), &source, whole, &indices)
    }

    fn gep(&mut self, result: &Ty, source: &str, base: &Value, indices: &str) -> Value {
        let flags = self.choices.pick(&["", " inbounds", " inbounds nuw"]);
        if base.is_constant() && !indices.contains('%') && self.choices.percent(50) {
            return Value::new(
                result,
                format!("getelementptr{flags} ({source}, {base}, {indices})"),
            );
        }
        self.emit(result, format!("getelementptr{flags} {source}, {base}, {indices}"))
    }

    /// Follows members down to one of type `to`.
    pub(super) fn descend(&mut self, mut pointer: Value, to: &Ty) -> Value {
        while pointer.target().0 != to {
            let (outer, place) = pointer.target();
            let Ty::Struct(fields) = outer else {
                let index = self.index_below(outer.members().len() as u32);
                pointer = self.element(&pointer, &index);
                continue;
            };
            let index = self
                .choices
                .any((0..fields.len()).filter(|&at| fields[at].contains(to)))
                .unwrap_or(0);
            let (result, offset) = (fields[index].clone().pointer(place), outer.offsets()[index]);
            pointer = match self.choices.below(3) {
                0 if offset == 0 => Value::new(&result, &pointer.name),
                0 | 1 => self.gep(&result, "i8", &pointer, &format!("i32 {offset}")),
                _ => {
                    self.gep(&result, &outer.to_string(), &pointer, &format!("i32 0, i32 {index}"))
                }
            };
        }
        pointer
    }

    /// Views a part of dense memory as another type.
    fn punned(&mut self, pointer: &Value, to: &Ty, place: Place) -> Value {
        let step = if place.aligned { to.align() } else { 1 };
        let steps = self.number_below((pointer.target().0.size() - to.size()) / step + 1);
        self.gep(&to.clone().pointer(place), &format!("[{step} x i8]"), pointer, &steps.to_string())
    }

    /// A pointer that is derived from one in scope, if there is one that suits.
    pub(super) fn pointer(&mut self, to: &Ty, place: Place) -> Value {
        let may_pun =
            (self.has(Feature::Puns) || !place.aligned) && to.is_dense() && place != Place::CBUFFER;
        let suits = |value: &&Value| {
            let Ty::Pointer(outer, known) = &value.ty else { return false };
            let fits = outer.is_dense()
                && outer.size() >= to.size()
                && (!place.aligned || outer.align() >= to.align());
            known.space == place.space
                && (known.writable || !place.writable)
                && (known.aligned || !place.aligned)
                && (outer.contains(to) || (may_pun && fits))
        };
        match self.choices.any(self.function.scope.iter().filter(suits)).cloned() {
            Some(base) if self.choices.percent(80) => self.part_of(base, to, place),
            _ => self.pointer_into_new_object(to, place),
        }
    }

    fn part_of(&mut self, whole: Value, to: &Ty, place: Place) -> Value {
        let outer = whole.target().0;
        if !outer.contains(to) || (!place.aligned && outer.is_dense()) {
            return self.punned(&whole, to, place);
        }
        Value { ty: to.clone().pointer(place), ..self.descend(whole, to) }
    }

    pub(super) fn pointer_into_new_object(&mut self, to: &Ty, place: Place) -> Value {
        if place == Place::CBUFFER {
            return self.cbuffer_member(to);
        }
        let is_small = to.size() <= 32;
        let ty = if is_small && self.choices.percent(75) {
            self.container_of(to.clone())
        } else {
            to.clone()
        };
        let fits_buffer = ty.is_dense()
            && ty.size().is_multiple_of(4)
            && ty.all_scalars(&|it| self.is_native(it));
        let object = match self.choices.below(4) {
            _ if place.space == Place::GROUPSHARED.space => {
                let all = self.groupshared(&ty.array(self.threads));
                let own = self.element(&all, &Value::thread());
                self.initialize(&own);
                own
            }
            0..=2 if fits_buffer && self.sometimes(Feature::Buffers, 70) => {
                self.buffer_element(&ty, place.writable)
            }
            0 | 1 if self.has(Feature::Statics) => {
                let (name, literal) = (self.fresh("@static"), self.literal(&ty));
                let kind = if place.writable {
                    "internal global"
                } else {
                    "private unnamed_addr constant"
                };
                self.globals.push(format!("{name} = {kind} {ty} {literal}, align {}", ty.align()));
                Value::new(&ty.pointer(Place { aligned: true, ..place }), name)
            }
            _ => {
                let local = self.alloca(&ty);
                if self.choices.percent(20) {
                    self.intrinsic("lifetime.start", &Ty::Void, std::slice::from_ref(&local));
                }
                self.initialize(&local);
                local
            }
        };
        self.function.scope.push(object.clone());
        self.part_of(object, to, place)
    }

    fn initialize(&mut self, object: &Value) {
        let ty = object.target().0;
        let size = Value::i32(ty.size());
        let same = |value: &&Value| matches!(&value.ty, Ty::Pointer(to, place) if **to == *ty && place.space != 2);
        match self.choices.any(self.function.scope.iter().filter(same)).cloned() {
            Some(source) if self.sometimes(Feature::MemoryCalls, 70) => {
                self.memory_call("memcpy", object, source, size)
            }
            _ if self.sometimes(Feature::MemoryCalls, 30) => {
                self.memory_call("memset", object, Value::int(&I8, 0), size)
            }
            _ => self.store_any(object),
        }
    }

    fn memory_call(&mut self, name: &str, target: &Value, source: Value, size: Value) {
        let is_wide = self.sometimes(Feature::Int64, 30);
        let size = if is_wide { self.cast("zext", &size, &Ty::Int(64)) } else { size };
        self.intrinsic(name, &Ty::Void, &[target.clone(), source, size, Value::int(&I1, 0)]);
    }

    fn writable_pointer(&mut self, ty: &Ty) -> Option<Value> {
        let place = self.place_for(ty, true)?;
        Some(self.value(&ty.clone().pointer(place)))
    }

    /// Writes into an object in scope, or else into a new one.
    pub(super) fn assignment(&mut self) -> Option<()> {
        let writable =
            |value: &&Value| matches!(value.ty, Ty::Pointer(_, Place { writable: true, .. }));
        let pointer = match self.choices.any(self.function.scope.iter().filter(writable)).cloned() {
            Some(whole) if self.choices.percent(70) => {
                let mut to = whole.target().0.clone();
                while let Some(member) =
                    self.choices.any(to.members().into_iter()).filter(|_| self.choices.percent(80))
                {
                    to = member;
                }
                self.descend(whole, &to)
            }
            _ => {
                let ty = self.storable_type();
                self.writable_pointer(&ty)?
            }
        };
        self.store_any(&pointer);
        Some(())
    }

    /// `memmove` or `memset`, of any length if the memory is dense.
    pub(super) fn block_write(&mut self) -> Option<()> {
        let element = self.storable_type();
        let ty = if element.size() <= 16 { self.container_of(element) } else { element };
        let target = self.writable_pointer(&ty)?;
        let is_partial = ty.is_dense() && self.choices.percent(60);
        let size = match self.choices.below(2) {
            _ if !is_partial => Value::i32(ty.size()),
            0 if self.has(Feature::Puns) => self.number_below(ty.size() + 1),
            _ => {
                let count = self.number_below(ty.size() / ty.align() + 1);
                self.with_int("mul", &count, ty.align())
            }
        };
        if self.choices.percent(40) {
            let byte = if ty.is_dense() { self.value(&I8) } else { Value::int(&I8, 0) };
            self.memory_call("memset", &target, byte, size);
        } else {
            let place = self.place_for(&ty, false).filter(|&place| place != Place::CBUFFER)?;
            let source = self.value(&ty.pointer(place));
            self.memory_call("memmove", &target, source, size);
        }
        Some(())
    }

    /// A type that atomics take in this shader.
    pub(super) fn atomic_type(&mut self) -> Ty {
        if self.shader_model >= 6 && self.sometimes(Feature::Int64, 30) { Ty::Int(64) } else { I32 }
    }

    /// An atomic on memory that no other thread touches, so that its result is determined.
    pub(super) fn private_atomic(&mut self) -> Option<()> {
        let ty = self.atomic_type();
        let place = Place { aligned: true, ..self.place_for(&ty, true)? };
        let (pointer, operand) = (self.value(&ty.clone().pointer(place)), self.value(&ty));
        let result = if self.choices.percent(25) {
            let expected =
                if self.choices.percent(50) { self.load(&pointer) } else { self.value(&ty) };
            let pair = Ty::Struct(vec![ty, I1]);
            self.emit(&pair, format!("cmpxchg {pointer}, {expected}, {operand} seq_cst seq_cst"))
        } else {
            let op = self.choices.word("xchg add sub and or xor max min umax umin nand uinc_wrap udec_wrap usub_sat usub_cond");
            self.emit(&ty, format!("atomicrmw {op} {pointer}, {operand} seq_cst"))
        };
        self.observe(&result);
        Some(())
    }
}
