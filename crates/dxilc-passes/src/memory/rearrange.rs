//! From an offset under the module's data layout to one under a resource's own.

use dxilc_ir::{Type, TypeData};
use dxilc_spec::ResourceKind;

use crate::edit::{Address, Editor, within_step};

pub(super) enum Rearranged {
    /// The address, and how many bytes from there on belong to one scalar.
    At(Address, u32),
    /// The resource has no such byte.
    Padding,
    /// The variable part of the address does not follow the type.
    Unclear,
}

pub(super) fn rearrange(
    ed: &mut Editor,
    kind: ResourceKind,
    contents: Type,
    address: &Address,
) -> Rearranged {
    let mut moved = Address { root: address.root, constant: 0, terms: Default::default() };
    let (mut ty, mut offset, mut terms) = (contents, address.constant, address.terms.clone());
    loop {
        let described = ed.described(ty);
        let stride = ed.layouts.stride(ed.cx, described);
        let index = match ed.cx.types[described] {
            TypeData::Struct { .. } => {
                let member = u32::try_from(offset).ok().and_then(|it| ed.member_at(described, it));
                let Some((index, start)) = member else { return Rearranged::Padding };
                offset -= start as i32;
                index
            }
            TypeData::Array { len, .. } | TypeData::Vector { len, .. } if stride > 0 => {
                let Some(new_stride) = ed.member_offset(kind, ty, 1) else { break };
                let count = terms.len();
                terms.retain(|&mut (index, scale)| {
                    let steps = (scale % stride == 0).then_some(scale / stride);
                    moved.terms.extend(steps.map(|steps| (index, steps.wrapping_mul(new_stride))));
                    steps.is_none()
                });
                let index = i64::from(offset).div_euclid(stride.into()) as u32;
                if terms.len() == count && index >= len {
                    break;
                }
                offset = within_step(offset, stride) as i32;
                index
            }
            _ if !terms.is_empty() => return Rearranged::Unclear,
            _ => match ed.bytes(ty).checked_sub(offset as u32).filter(|&rest| rest > 0) {
                Some(rest) => return Rearranged::At(moved.moved(offset as u32), rest),
                None => break,
            },
        };
        let Some(start) = ed.member_offset(kind, ty, index) else { break };
        moved = moved.moved(start);
        let member = ed.cx.types.member(described, if stride > 0 { 0 } else { index });
        let Some(member) = member else { break };
        ty = member;
    }
    Rearranged::Padding
}
