//! The module in a STAT part, from which `ID3D12ShaderReflection` takes names and layouts.

use dxilc_ir::{Body, Context, Inst, Module, Op, SecondaryMap, TypeData};
use dxilc_spec::{DxOp, ResourceClass, Version};

use crate::{Handles, Lowered, Program, annotations};

const ROW_BYTES: u32 = 16;

impl Program {
    /// Makes the module of a STAT part out of the program's own: its metadata with the names and
    /// layouts of resources, and no code.
    pub fn reflection_module(&mut self, lowered: Lowered) -> Module {
        let mut module = Module { cx: lowered.into_module().cx, bodies: SecondaryMap::new() };
        let cx = &mut module.cx;
        cx.functions.values_mut().for_each(|function| function.removed = true);
        cx.globals.values_mut().for_each(|global| global.removed = true);
        for entry in &self.entries {
            cx.functions[entry.function].removed = false;
        }
        for global in self.resources.iter().filter_map(|resource| resource.global) {
            cx.globals[global].removed = false;
        }
        cx.metadata.named.retain(|(name, _)| &cx.strings[*name] == "llvm.ident");
        // No validator sees this module, so it records what old ones would not allow.
        let validator = self.validator.replace(Version::UNVALIDATED);
        self.write_reflection(cx);
        self.validator = validator;
        module
    }

    /// Writes the metadata anew, with the names and layouts of resources.
    pub fn write_reflection(&self, cx: &mut Context) {
        annotations::write(cx, &self.annotations);
        self.write_metadata(cx, true);
    }

    /// Marks the members of cbuffers that code reads.
    pub(crate) fn mark_used_members(&mut self, module: &Module) {
        if self.annotations.values().all(|annotation| annotation.fields.len() < 2)
            || self.resources[ResourceClass::CBuffer].is_empty()
        {
            return;
        }
        let (cx, handles) = (&module.cx, Handles::new(self));
        let mut reads = Vec::new();
        for body in module.definitions().map(|func| &module.bodies[func]) {
            for (handle, offset) in body.insts().filter_map(|inst| cbuffer_read(cx, body, inst)) {
                let resource = handles.resolve(cx, body, handle).and_then(|handle| handle.resource);
                reads.extend(resource.and_then(|it| it.class_type(cx)).map(|ty| (ty, offset)));
            }
        }
        drop(handles);
        reads.sort_unstable();
        reads.dedup();
        for (ty, annotation) in &mut self.annotations {
            let first = reads.partition_point(|read| read.0 < *ty);
            let mut fields: Vec<_> =
                annotation.fields.iter_mut().zip(cx.types.children(*ty)).collect();
            fields.sort_by_key(|(field, _)| field.offset);
            for &(_, offset) in reads[first..].iter().take_while(|read| read.0 == *ty) {
                let Some(offset) = offset else {
                    for (field, ty) in &mut fields {
                        field.is_used |= matches!(
                            cx.types[*ty],
                            TypeData::Array { .. } | TypeData::Struct { .. }
                        );
                    }
                    continue;
                };
                let after = fields.partition_point(|(field, _)| field.offset <= offset);
                fields[..after].last_mut().into_iter().for_each(|(field, _)| field.is_used = true);
            }
        }
    }
}

/// If this takes a value from a cbuffer's row: the handle, and the offset unless the row varies.
fn cbuffer_read(cx: &Context, body: &Body, inst: Inst) -> Option<(dxilc_ir::Value, Option<u32>)> {
    let Op::ExtractValue(index) = body[inst].op else { return None };
    let load = body.operands(inst)[0].as_inst()?;
    let (Op::Dx(DxOp::CBufferLoadLegacy, _), &[handle, row]) = (body[load].op, body.operands(load))
    else {
        return None;
    };
    let within = index * (ROW_BYTES / cx.types.member_count(body[load].ty)?);
    let row = row.as_const().and_then(|row| cx.constants.bits(row));
    Some((handle, row.map(|row| (row as u32).wrapping_mul(ROW_BYTES).wrapping_add(within))))
}
