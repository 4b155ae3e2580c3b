//! Sizes and offsets in memory, under a module's data layout.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::{Context, Type, TypeData};

/// How a type lies in memory. Sizes saturate, so that a limit can refuse them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The distance between array elements of this type, in bytes.
    pub size: u32,
    pub align: u32,
    /// Where a struct's offsets start in `Layouts::offsets`.
    first_offset: u32,
}

/// Computes and remembers layouts. Types must have passed [`crate::verify`].
#[derive(Clone, Debug)]
pub struct Layouts {
    /// The data layout's entries: a letter, a width in bits and an alignment in bytes.
    entries: SmallVec<[(u8, u32, u32); 16]>,
    vectors_align_as_elements: bool,
    known: SecondaryMap<Type, Layout>,
    offsets: Vec<u32>,
}

impl Layouts {
    /// The layouts that a module's data layout gives; [`Self::natural`] if it has none.
    pub fn new(cx: &Context) -> Self {
        match cx.strings.bytes(cx.data_layout) {
            [] => Self::natural(),
            text => Self::parse(text),
        }
    }

    /// The layouts of LLVM 23's DirectX target and of structured buffers, where everything is
    /// aligned as its largest scalar.
    pub fn natural() -> Self {
        Self::parse(b"ve-i1:32-i64:64")
    }

    /// Whether vectors are aligned as their elements, as in [`Self::natural`].
    pub fn is_natural(&self) -> bool {
        self.vectors_align_as_elements
    }

    fn parse(text: &[u8]) -> Self {
        let number = |digits: &[u8]| {
            let digit = |it: &u8| char::from(*it).to_digit(10);
            digits.iter().try_fold(0u32, |sum, it| sum.checked_mul(10)?.checked_add(digit(it)?))
        };
        let entry = |text: &[u8]| {
            let (&letter @ (b'i' | b'f' | b'v'), numbers) = text.split_first()? else {
                return None;
            };
            let mut numbers = numbers.split(|&it| it == b':').map(number);
            let (bits, align) = (numbers.next()??, numbers.next()?? / 8);
            align.is_power_of_two().then_some((letter, bits, align))
        };
        let (entries, known, offsets) = Default::default();
        let mut layouts = Self { entries, vectors_align_as_elements: false, known, offsets };
        for text in text.split(|&it| it == b'-') {
            layouts.vectors_align_as_elements |= text == b"ve";
            entry(text).inspect(|&it| layouts.entries.push(it));
        }
        layouts
    }

    /// The layout of a type.
    #[inline]
    pub fn of(&mut self, cx: &Context, ty: Type) -> Layout {
        if self.known[ty].align == 0 {
            self.known[ty] = self.compute(cx, ty);
        }
        self.known[ty]
    }

    /// The distance between array elements of a type.
    #[inline]
    pub fn size(&mut self, cx: &Context, ty: Type) -> u32 {
        self.of(cx, ty).size
    }

    /// Where a member of a vector, array or struct starts.
    pub fn offset(&mut self, cx: &Context, ty: Type, index: u32) -> u32 {
        match cx.types[ty] {
            TypeData::Struct { .. } => self.field_offsets(cx, ty)[index as usize],
            _ => self.stride(cx, ty).wrapping_mul(index),
        }
    }

    /// Where each field of a struct starts.
    pub fn field_offsets(&mut self, cx: &Context, ty: Type) -> &[u32] {
        let TypeData::Struct { fields, .. } = &cx.types[ty] else { return &[] };
        let first = self.of(cx, ty).first_offset as usize;
        &self.offsets[first..][..fields.len()]
    }

    /// The distance between the elements of a vector or array.
    pub fn stride(&mut self, cx: &Context, ty: Type) -> u32 {
        match cx.types[ty] {
            TypeData::Vector { element, .. } => Self::scalar_bytes(cx, element),
            TypeData::Array { element, .. } => self.size(cx, element),
            _ => 0,
        }
    }

    /// How many bytes a load or store of a scalar touches. Pointers and handles take four.
    #[inline]
    pub fn scalar_bytes(cx: &Context, ty: Type) -> u32 {
        cx.types.bits(ty).map_or(4, |bits| bits.div_ceil(8))
    }

    fn listed(&self, letter: u8, bits: u32) -> Option<u32> {
        self.entries.iter().find(|it| (it.0, it.1) == (letter, bits)).map(|it| it.2)
    }

    fn compute(&mut self, cx: &Context, ty: Type) -> Layout {
        let mut first_offset = 0;
        let (bytes, align) = match &cx.types[ty] {
            &TypeData::Int(bits) => {
                let class = if bits == 1 { 1 } else { bits.min(64).next_power_of_two().max(8) };
                // LLVM aligns `i64` to four bytes unless told otherwise.
                (bits.div_ceil(8), self.listed(b'i', class).unwrap_or(class.div_ceil(8).min(4)))
            }
            TypeData::Half | TypeData::Float | TypeData::Double => {
                let bytes = Self::scalar_bytes(cx, ty);
                (bytes, self.listed(b'f', bytes * 8).unwrap_or(bytes))
            }
            &TypeData::Vector { element, len } if !cx.typed_pointers => {
                let bits = cx.types.bits(element).unwrap_or(32).saturating_mul(len);
                let align = if self.vectors_align_as_elements {
                    self.of(cx, element).align
                } else {
                    self.listed(b'v', bits).unwrap_or(bits.div_ceil(8).next_power_of_two())
                };
                (bits.div_ceil(8), align)
            }
            // DXC's LLVM lays vectors out as arrays, without saying so in the data layout.
            &TypeData::Array { element, len } | &TypeData::Vector { element, len } => {
                let element = self.of(cx, element);
                (element.size.saturating_mul(len), element.align)
            }
            TypeData::Struct { fields, packed, .. } => {
                let (mut end, mut align) = (0, 1);
                let mut offsets = SmallVec::<[u32; 16]>::new();
                for &field in fields {
                    let field = self.of(cx, field);
                    if !packed {
                        (end, align) = (round_up(end, field.align), align.max(field.align));
                    }
                    offsets.push(end);
                    end = end.saturating_add(field.size);
                }
                first_offset = self.offsets.len() as u32;
                self.offsets.extend(offsets);
                (end, align)
            }
            TypeData::Target { name, ints, types } => match (&cx.strings[*name], ints.first()) {
                ("dx.Padding", Some(&bytes)) => (bytes, 1),
                // Code addresses it as the struct that it describes.
                ("dx.Layout", _) if types.len() == 1 => return self.of(cx, types[0]),
                _ => (4, 4),
            },
            TypeData::Pointer { .. } => (4, 4),
            _ => (0, 1),
        };
        Layout { size: round_up(bytes, align), align, first_offset }
    }
}

fn round_up(bytes: u32, align: u32) -> u32 {
    bytes.checked_next_multiple_of(align).unwrap_or(u32::MAX)
}
