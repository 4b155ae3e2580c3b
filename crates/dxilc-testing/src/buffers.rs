//! What is bound to a shader's registers.

use std::collections::BTreeMap;
use std::fmt;

use dxilc_ir::{Context, Layouts, Module, Op, Type, TypeData};
use dxilc_spec::ResourceClass;

/// A register, such as `u3` of space 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register {
    pub class: ResourceClass,
    pub space: u32,
    pub index: u32,
}

impl fmt::Display for Register {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.class.register_letter(), self.index)?;
        if self.space == 0 { Ok(()) } else { write!(formatter, ",space{}", self.space) }
    }
}

/// How coordinates address a buffer's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Bytes,
    Constant,
    Structured,
    Typed,
    /// Rows of [`Buffer::TEXTURE_WIDTH`] texels.
    Texture2D,
}

/// One bound resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Buffer {
    pub view: View,
    /// The bytes in an element.
    pub stride: u32,
    /// The type of a typed element's components.
    pub component: Type,
    pub bytes: Vec<u8>,
    pub counter: u32,
}

/// Every bound resource.
pub type Buffers = BTreeMap<Register, Buffer>;

impl Buffer {
    pub const TEXTURE_WIDTH: u32 = 4;
    /// The elements of any buffer that has some.
    pub const ELEMENTS: u32 = 32;
    /// The size of any other.
    pub const BYTES: u32 = 1024;

    /// A buffer of varied words, which depend on its register.
    pub fn varied(register: Register, view: View, stride: u32, component: Type) -> Self {
        let size = if stride == 1 { Self::BYTES } else { stride * Self::ELEMENTS };
        Self { view, stride, component, bytes: varied_bytes(register, size), counter: 0 }
    }

    /// The contents as 32-bit words.
    pub fn words(&self) -> impl Iterator<Item = u32> {
        self.bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))
    }
}

/// The class, view and element type that a handle type stands for.
pub(crate) fn describe_handle(cx: &Context, ty: Type) -> Option<(ResourceClass, View, Type)> {
    let TypeData::Target { name, types, ints } = &cx.types[ty] else { return None };
    let element = *types.first()?;
    let view = match &cx.strings[*name] {
        "dx.CBuffer" => return Some((ResourceClass::CBuffer, View::Constant, Type::I8)),
        "dx.RawBuffer" if element == Type::I8 => View::Bytes,
        "dx.RawBuffer" => View::Structured,
        "dx.TypedBuffer" => View::Typed,
        "dx.Texture" => View::Texture2D,
        _ => return None,
    };
    let class = if *ints.first()? == 0 { ResourceClass::Srv } else { ResourceClass::Uav };
    Some((class, view, element))
}

/// A buffer of varied words for each register that a modern module binds explicitly.
pub fn bind_all(module: &Module) -> Buffers {
    let cx = &module.cx;
    let mut buffers = Buffers::new();
    for body in module.definitions().map(|func| &module.bodies[func]) {
        for inst in body.insts() {
            let Op::Call(callee) = body[inst].op else { continue };
            let binds = cx.function_name(callee).starts_with("llvm.dx.resource.handlefrombinding");
            let handle = describe_handle(cx, body[inst].ty).filter(|_| binds);
            let Some((class, view, element)) = handle else { continue };
            let number = |at: usize| {
                let bits = body.operands(inst)[at].as_const().and_then(|it| cx.constants.bits(it));
                bits.unwrap_or(0) as u32
            };
            let stride = Layouts::natural().size(cx, element);

            // An unbounded range has the size 0 or -1.
            let count = if matches!(number(2), 0 | u32::MAX) { 4 } else { number(2) };
            for index in number(1)..number(1) + count {
                let register = Register { class, space: number(0), index };
                buffers.insert(
                    register,
                    Buffer::varied(register, view, stride, cx.types.lanes(element).0),
                );
            }
        }
    }
    buffers
}

fn varied_bytes(register: Register, size: u32) -> Vec<u8> {
    let seed = [register.class.code(), register.space, register.index];
    let mut rng =
        fastrand::Rng::with_seed(seed.iter().fold(0, |sum, &it| sum << 16 | u64::from(it)));
    let word = |_| match rng.u32(..8) {
        0 => rng.u32(..4),
        1 => rng.u32(..300),
        2 => !rng.u32(..4),
        3 => (1u32 << rng.u32(..32)).wrapping_sub(rng.u32(..2)),
        4 => (rng.i32(-40..40) as f32 / 4.0).to_bits(),
        _ => rng.u32(..),
    };
    (0..size / 4).map(word).flat_map(u32::to_le_bytes).collect()
}
