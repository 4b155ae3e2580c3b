//! Handles and buffers, and the intrinsics that use them.

use dxilc_ir::Type;

use super::memory::{Access, members};
use super::value::{Pointer, Val};
use super::{Machine, Result, fault};
use crate::buffers::{Buffer, Register, View, describe_handle};

/// A call by one thread.
pub(super) struct Call<'a> {
    pub thread: usize,
    pub args: &'a [Val],
    pub arg_types: &'a [Type],
    pub result: Type,
}

impl Call<'_> {
    pub(super) fn access(&self) -> Access {
        Access { thread: self.thread, atomic: false }
    }
}

impl Machine<'_> {
    pub(super) fn handle(&self, register: Register) -> Result<Val> {
        match self.buffers.iter().position(|(bound, _)| *bound == register) {
            Some(object) => Ok(Val::Handle(object)),
            None => fault(format!("nothing is bound to {register}")),
        }
    }

    pub(super) fn buffer(&mut self, handle: &Val) -> Result<(&mut Buffer, Pointer)> {
        let &Val::Handle(object) = handle else { return fault("an undefined handle is used") };
        Ok((&mut self.buffers[object].1, Pointer { object, offset: 0 }))
    }

    /// Where the coordinates that a view has point to; the others are ignored.
    pub(super) fn address(&mut self, handle: &Val, coordinates: &[Val]) -> Result<Pointer> {
        let (buffer, start) = self.buffer(handle)?;
        let at = |index: usize| coordinates.get(index).map_or(0, |it| u64::from(it.u32()));
        let (stride, width) = (u64::from(buffer.stride), u64::from(Buffer::TEXTURE_WIDTH));
        let offset = match buffer.view {
            View::Bytes | View::Constant => at(0),
            View::Structured if at(1) >= stride => return fault("an offset exceeds the stride"),
            View::Structured => at(0) * stride + at(1),
            View::Typed => at(0) * stride,
            View::Texture2D if at(0) >= width => u64::MAX,
            View::Texture2D => (at(1) * width + at(0)) * stride,
        };
        Ok(start.plus(offset.min(1 << 30) as u32))
    }

    /// Loads a struct's members from a cbuffer row.
    pub(super) fn load_row(&mut self, call: &Call) -> Result<Val> {
        let row = self.buffer(&call.args[0])?.1.plus(call.args[1].u32().wrapping_mul(16));
        let cx = self.cx;
        let load = |(index, ty)| {
            let size = self.memory.layouts.size(cx, ty);
            self.memory.load(row.plus(index * size), ty, call.access())
        };
        members(cx, call.result).map(load).collect::<Result<_>>().map(Val::Many)
    }

    pub(super) fn update_counter(&mut self, call: &Call) -> Result<Val> {
        let counter = &mut self.buffer(&call.args[0])?.0.counter;
        let (before, counts_down) = (*counter, call.args[1].int().is_negative());
        *counter = if counts_down { before.wrapping_sub(1) } else { before.wrapping_add(1) };
        Ok(Val::i32(if counts_down { *counter } else { before }))
    }

    /// Elements, or the width and height.
    pub(super) fn dimensions(&mut self, handle: &Val) -> Result<[Val; 2]> {
        let (buffer, _) = self.buffer(handle)?;
        let (count, width) = (buffer.bytes.len() as u32 / buffer.stride, Buffer::TEXTURE_WIDTH);
        Ok(match buffer.view {
            View::Texture2D => [Val::i32(width), Val::i32(count / width)],
            _ => [Val::i32(count), Val::Undefined],
        })
    }

    /// `llvm.dx.resource.<name>`
    pub(super) fn resource_intrinsic(&mut self, name: &str, call: &Call) -> Result<Val> {
        let (cx, args) = (self.cx, call.args);
        match name {
            "handlefrombinding" => {
                let Some((class, ..)) = describe_handle(cx, call.result) else {
                    return fault("this kind of resource is not interpreted");
                };
                let index = args[1].u32().wrapping_add(args[3].u32());
                self.handle(Register { class, space: args[0].u32(), index })
            }
            "nonuniformindex" => Ok(args[0].clone()),
            "getpointer" => self.address(&args[0], args[1].lanes()).map(Val::Pointer),
            "getbasepointer" => self.address(&args[0], &[]).map(Val::Pointer),
            "load.typedbuffer" | "load.rawbuffer" => {
                let pointer = self.address(&args[0], &args[1..])?;
                let ty = cx.types.member(call.result, 0).unwrap_or(Type::VOID);
                Ok(Val::Many(vec![self.memory.load(pointer, ty, call.access())?, Val::bool(true)]))
            }
            "store.typedbuffer" | "store.rawbuffer" => {
                let last = args.len() - 1;
                let pointer = self.address(&args[0], &args[1..last])?;
                self.memory.store(pointer, call.arg_types[last], &args[last], call.access())?;
                Ok(Val::Undefined)
            }
            "load.cbufferrow" => self.load_row(call),
            "updatecounter" => self.update_counter(call),
            "getdimensions.x" => self.dimensions(&args[0]).map(|[width, _]| width),
            "getdimensions.xy" => self.dimensions(&args[0]).map(|size| Val::Many(size.into())),
            _ => fault(format!("`llvm.dx.resource.{name}` is not interpreted")),
        }
    }
}
