//! Buffers, textures and cbuffers.

use super::emit::Value;
use super::types::{I1, I8, I32, Place, Ty, list};
use super::{Feature, Generator, SLOTS};
use crate::buffers::Buffer;

/// A range of registers.
#[derive(Clone)]
pub(super) struct Binding {
    ty: Ty,
    space: u32,
    first: u32,
    count: u32,
}

/// A cbuffer, which grows as members are asked for.
#[derive(Default)]
pub(super) struct CBuffer {
    fields: Vec<String>,
    variables: Vec<String>,
    size: u32,
}

impl CBuffer {
    fn pad_to(&mut self, offset: u32) {
        if offset > self.size {
            self.fields.push(padding(offset - self.size));
        }
        self.size = offset;
    }
}

fn padding(bytes: u32) -> String {
    format!("target(\"dx.Padding\", {bytes})")
}

fn cbuffer_type(index: usize) -> Ty {
    Ty::Other(format!("target(\"dx.CBuffer\", %Layout{index})"))
}

fn raw_buffer(element: &Ty, writable: bool) -> Ty {
    Ty::Handle { element: element.clone().into(), writable }
}

impl Generator<'_> {
    fn bind(&mut self, binding: &Binding, index: Value) -> Value {
        let name = Value::new(&Ty::Other("ptr".into()), "null");
        let args = [
            Value::i32(binding.space),
            Value::i32(binding.first),
            Value::i32(binding.count),
            index,
            name,
        ];
        self.intrinsic("dx.resource.handlefrombinding", &binding.ty, &args)
    }

    fn new_binding(&mut self, ty: &Ty, count: u32) -> Binding {
        let first = self.next_register + self.choices.below(2);
        self.next_register = first + count;
        Binding { ty: ty.clone(), space: self.choices.pick(&[0, 0, 0, 2]), first, count }
    }

    /// A handle from a binding of this type, which may be an array.
    pub(super) fn handle(&mut self, ty: &Ty) -> Value {
        let known =
            self.choices.any(self.bindings.iter().filter(|binding| binding.ty == *ty)).cloned();
        let binding = known.filter(|_| self.choices.percent(60)).unwrap_or_else(|| {
            let count = self.choices.pick(&[1, 1, 1, 2, 3]);
            let binding = self.new_binding(ty, count);
            self.bindings.push(binding.clone());
            binding
        });
        let mut index =
            if binding.count == 1 { Value::i32(0) } else { self.number_below(binding.count) };
        if !index.is_constant() {
            index = self.intrinsic("dx.resource.nonuniformindex", &I32, &[index]);
        }
        self.bind(&binding, index)
    }

    fn get_pointer(&mut self, handle: &Value, index: Value, to: &Ty, writable: bool) -> Value {
        let ty = to.clone().pointer(Place { writable, ..Place::PRIVATE });
        self.intrinsic("dx.resource.getpointer", &ty, &[handle.clone(), index])
    }

    /// One of the thread's own words in the buffer of results, which is `u0` of a space.
    pub(super) fn result_slot(&mut self, space: u32, ty: &Ty, slot: &Value) -> Value {
        let handle = self
            .bind(&Binding { ty: raw_buffer(&I8, true), space, first: 0, count: 1 }, Value::i32(0));
        let first = self.with_int("mul", &Value::thread(), SLOTS);
        let word = self.binary("add", &first, slot);
        let offset = self.with_int("shl", &word, 2);
        self.get_pointer(&handle, offset, ty, true)
    }

    /// A handle and the coordinate of a `ty` in it that no other thread writes.
    fn raw_location(&mut self, ty: &Ty, writable: bool) -> (Value, Value) {
        let share = Buffer::BYTES / super::MAX_THREADS;
        let is_bytes = ty.size() <= share && self.choices.percent(35);
        let handle = self.value(&raw_buffer(if is_bytes { &I8 } else { ty }, writable));
        let index = if writable { Value::thread() } else { self.number_below(super::MAX_THREADS) };
        (handle, if is_bytes { self.with_int("mul", &index, share) } else { index })
    }

    pub(super) fn buffer_element(&mut self, ty: &Ty, writable: bool) -> Value {
        let (handle, index) = self.raw_location(ty, writable);
        self.get_pointer(&handle, index, ty, writable)
    }

    /// A load or a store by intrinsic, on a structured or byte-address buffer.
    pub(super) fn raw_access(&mut self) {
        let lane = self.native_scalar_type();
        let ty =
            if self.choices.percent(50) { lane } else { lane.vector(self.choices.between(2, 4)) };
        let writable = self.choices.percent(60);
        let (handle, index) = self.raw_location(&ty.clone().array(2), writable);
        let offset = Value::i32(self.choices.below(2) * ty.size());
        let coordinates = match &handle.ty {
            Ty::Handle { element, .. } if **element == I8 => {
                vec![handle, self.binary("add", &index, &offset), Value::new(&I32, "poison")]
            }
            _ => vec![handle, index, offset],
        };
        self.access_by_intrinsic("rawbuffer", &ty, coordinates, writable);
    }

    fn access_by_intrinsic(&mut self, kind: &str, ty: &Ty, mut args: Vec<Value>, writable: bool) {
        if writable && self.choices.percent(60) {
            let value = self.value(ty);
            args.push(self.settled(&value));
            self.intrinsic(&format!("dx.resource.store.{kind}"), &Ty::Void, &args);
        } else {
            let pair = self.intrinsic(
                &format!("dx.resource.load.{kind}"),
                &Ty::Struct(vec![ty.clone(), I1]),
                &args,
            );
            let value = self.extract(&pair, 0);
            self.observe(&value);
            self.function.scope.push(value);
        }
    }

    /// A load or a store of an element of a typed buffer or a texture, or of one component.
    pub(super) fn typed_access(&mut self) {
        let lane = self.native_scalar_type();
        let (len, is_texture) = (self.choices.pick(&[1, 2, 4]), self.choices.percent(30));
        let ty =
            if len == 1 { lane.clone() } else { lane.clone().vector(len.min(128 / lane.width())) };
        let writable = self.choices.percent(70);
        let parameters = format!("{ty}, {}, 0, 0", u8::from(writable));
        let handle = self.handle(&Ty::Other(match is_texture {
            true => format!("target(\"dx.Texture\", {parameters}, 2)"),
            false => format!("target(\"dx.TypedBuffer\", {parameters})"),
        }));
        let mut index =
            if writable { Value::thread() } else { self.number_below(Buffer::ELEMENTS) };
        if is_texture {
            let op = |axis| if axis == 0 { "urem" } else { "udiv" };
            index = self.assemble(&I32.vector(2), |this, axis, _| {
                this.with_int(op(axis), &index, Buffer::TEXTURE_WIDTH)
            });
        } else if self.choices.percent(40) {
            return self.access_by_intrinsic("typedbuffer", &ty, vec![handle, index], writable);
        }
        let mut pointer = self.get_pointer(&handle, index, &ty, writable);
        if self.choices.percent(40) {
            pointer = self.descend(pointer, &lane);
        }
        if writable {
            let value = self.value(pointer.target().0);
            let value = self.settled(&value);
            self.store(&pointer, &value);
        }
        let value = self.load(&pointer);
        self.observe(&value);
    }

    /// All active threads change one word, in a way whose order does not matter.
    pub(super) fn contended_buffer_update(&mut self) {
        let ty = self.atomic_type();
        let binding = match self.choices.below(3) {
            0 => raw_buffer(&I8, true),
            1 => Ty::Other(format!("target(\"dx.TypedBuffer\", {ty}, 1, 0, 0)")),
            _ => raw_buffer(&ty, true),
        };
        let is_structured = binding == raw_buffer(&ty, true);
        let binding = self.new_binding(&binding, 1);
        let (handle, index) = (self.bind(&binding, Value::i32(0)), self.number_below(3));
        if is_structured && self.choices.percent(50) {
            let step = Value::int(&I8, self.choices.pick(&[1, -1]));
            self.intrinsic("dx.resource.updatecounter", &I32, &[handle.clone(), step]);
        }
        let index = self.with_int("shl", &index, 3);
        let pointer = self.get_pointer(&handle, index, &ty, true);
        self.commutative_atomic(&pointer);
    }

    pub(super) fn commutative_atomic(&mut self, pointer: &Value) {
        let (ty, op) =
            (pointer.target().0, self.choices.word("add sub and or xor max min umax umin"));
        let operand = self.value(ty);
        self.emit(ty, format!("atomicrmw {op} {pointer}, {operand} monotonic"));
    }

    /// A pointer to a new scalar or vector in a cbuffer, which may be an array's element.
    pub(super) fn cbuffer_member(&mut self, ty: &Ty) -> Value {
        const ROW: u32 = 16;
        if self.cbuffers.last().is_none_or(|last| last.size > Buffer::BYTES - 256)
            || self.choices.percent(10)
        {
            self.cbuffers.push(CBuffer::default());
        }
        let (count, stride) = (self.choices.pick(&[1, 1, 2, 4]), ty.size().next_multiple_of(ROW));
        let field = match stride - ty.size() {
            _ if count == 1 => ty.to_string(),
            0 => format!("[{count} x {ty}]"),
            gap => format!("<{{ [{} x <{{ {ty}, {} }}>], {ty} }}>", count - 1, padding(gap)),
        };
        let (name, last) = (self.fresh("@member"), self.cbuffers.len() - 1);
        self.globals.push(format!(
            "{name} = external hidden addrspace(2) global {field}, align {}",
            ty.align()
        ));
        let cbuffer = &mut self.cbuffers[last];
        let start = cbuffer.size.next_multiple_of(ty.align());
        let shares_row = count == 1 && start % ROW + ty.size() <= ROW;
        cbuffer.pad_to(if shares_row { start } else { start.next_multiple_of(ROW) });
        cbuffer.size += (count - 1) * stride + ty.size();
        cbuffer.fields.push(field);
        let variable = Value::new(&ty.clone().pointer(Place::CBUFFER), name);
        cbuffer.variables.push(variable.to_string());
        if count == 1 {
            return variable;
        }
        let index = self.index_below(count);
        self.emit(&variable.ty, format!("getelementptr [{stride} x i8], {variable}, {index}"))
    }

    /// Binds each cbuffer in the current function, and gives the text that declares them.
    pub(super) fn finish_cbuffers(&mut self) -> (String, Vec<String>) {
        let (mut layouts, mut nodes) = (String::new(), Vec::new());
        for (index, cbuffer) in std::mem::take(&mut self.cbuffers).into_iter().enumerate() {
            let ty = cbuffer_type(index);
            layouts += &format!("%Layout{index} = type <{{ {} }}>\n", list(&cbuffer.fields));
            self.globals.push(format!("@cbuffer{index} = internal global {ty} poison"));
            let handle =
                self.bind(&Binding { ty, space: 0, first: index as u32, count: 1 }, Value::i32(0));
            self.line(format_args!("store {handle}, ptr @cbuffer{index}, align 4"));
            nodes.push(format!("!{{ptr @cbuffer{index}, {}}}", list(&cbuffer.variables)));
        }
        let kept = list((0..nodes.len()).map(|index| format!("ptr @cbuffer{index}")));
        if !nodes.is_empty() {
            self.globals.push(format!(
                "@llvm.compiler.used = appending global [{} x ptr] [{kept}]",
                nodes.len()
            ));
        }
        (layouts, nodes)
    }

    pub(super) fn resource_statement(&mut self) {
        match self.choices.below(3) {
            0 if self.has(Feature::Atomics) => self.contended_buffer_update(),
            1 => self.raw_access(),
            _ => self.typed_access(),
        }
    }
}
