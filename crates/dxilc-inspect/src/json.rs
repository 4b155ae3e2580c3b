//! [`Reflection`] as JSON.

use dxilc_container::{RootPayload, RootSignature};
use dxilc_dxil::{Binding, Element, Entry, Shape, Variable};
use dxilc_spec::{ResourceKind, SamplerKind, Semantic, Stages};
use serde_json::{Value, json};

use crate::{BoundResource, Reflection, names};

impl Reflection {
    /// The same data as one JSON object. What does not apply is `null`.
    pub fn to_json(&self) -> String {
        let parts =
            self.parts.iter().map(|(name, size)| json!({ "name": name.to_string(), "size": size }));
        let whole = json!({
            "stage": self.stage.name(),
            "shader_model": self.shader_model.to_string(),
            "validator_version": self.validator_version.to_string(),
            "hash": self.hash.map(|hash| hash.to_string()),
            "digest": self.digest_name(),
            "flags": self.flags.bits(),
            "features": Value::from_iter(self.flags.features().descriptions()),
            "entries": Value::from_iter(self.entries.iter().map(entry)),
            "resources": Value::from_iter(self.resources.iter().map(|it| self.resource(it))),
            "parts": Value::from_iter(parts),
        });
        format!("{whole:#}\n")
    }

    fn resource(&self, BoundResource { name, binding, ty, layout }: &BoundResource) -> Value {
        let is_typed = ty.kind.is_typed();
        json!({
            "name": name,
            "class": names::class(ty.class),
            "kind": ty.kind.variant_name(),
            "space": binding.space,
            "register": (binding.lower_bound != Binding::UNASSIGNED).then_some(binding.lower_bound),
            "count": (binding.size != Binding::UNBOUNDED).then_some(binding.size),
            "component_type": is_typed.then(|| names::component_type(ty.component_type)),
            "components": is_typed.then_some(ty.component_count),
            "size": (ty.kind == ResourceKind::CBuffer).then_some(ty.size),
            "stride": (ty.kind == ResourceKind::StructuredBuffer).then_some(ty.size),
            "comparison": ty.sampler_kind == SamplerKind::Comparison,
            "counter": ty.has_counter,
            "globally_coherent": ty.globally_coherent,
            "rasterizer_ordered": ty.rasterizer_ordered,
            "layout": layout.as_ref().map(|layout| self.variable(layout)),
        })
    }

    fn variable(&self, variable: &Variable) -> Value {
        let members = match &variable.shape {
            Shape::Struct(_, members) => members.iter().map(|it| self.variable(it)).collect(),
            _ => Value::Null,
        };
        let mut object = json!({
            "name": variable.name,
            "type": names::hlsl_type(&variable.shape, self.has_native_low_precision()),
            "elements": variable.array_len,
            "offset": variable.offset,
            "size": variable.size,
            "used": variable.is_used,
        });
        object["members"] = members;
        object
    }
}

fn entry(entry: &Entry) -> Value {
    let [inputs, outputs, third] =
        entry.signatures.each_ref().map(|it| Value::from_iter(it.elements.iter().map(element)));
    let wave_size = entry.wave_size.map(|size| {
        let preferred = (size.preferred != 0).then_some(size.preferred);
        json!({ "min": size.min, "max": size.max.max(size.min), "preferred": preferred })
    });
    json!({
        "name": entry.name,
        "stage": entry.stage.name(),
        "num_threads": Stages::THREAD_GROUPS.has(entry.stage).then_some(entry.num_threads),
        "wave_size": wave_size,
        "inputs": inputs,
        "outputs": outputs,
        "patch_or_primitive": third,
        "root_signature": entry.root_signature.as_ref().map(root_signature),
    })
}

fn element(element: &Element) -> Value {
    json!({
        "name": element.name,
        "indices": element.indices[..],
        "system_value": (element.semantic != Semantic::Arbitrary).then(|| element.semantic.name()),
        "component_type": names::component_type(element.component_type),
        "interpolation": Some(names::interpolation(element.interpolation)).filter(|it| !it.is_empty()),
        "register": element.start.map(|(row, _)| row),
        "mask": names::mask(element.register_mask(), ""),
        "used": names::mask(element.place(element.usage_mask), ""),
        "stream": element.stream,
    })
}

fn root_signature(root: &RootSignature) -> Value {
    let parameters = root.parameters.iter().map(|parameter| {
        let mut object = match parameter.payload {
            RootPayload::Constants { register, space, count } => {
                json!({ "kind": "constants", "register": register, "space": space, "count": count })
            }
            RootPayload::Descriptor { class, register, space, .. } => {
                json!({ "kind": names::class(class), "register": register, "space": space })
            }
            RootPayload::Table(ref ranges) => {
                let ranges = ranges.iter().map(|it| {
                    let (class, count) = (names::class(it.class), Some(it.count).filter(|&it| it != u32::MAX));
                    json!({ "class": class, "register": it.register, "space": it.space, "count": count })
                });
                json!({ "kind": "table", "ranges": Value::from_iter(ranges) })
            }
        };
        object["visibility"] = parameter.visibility.0.into();
        object
    });
    let samplers =
        root.static_samplers.iter().map(|it| json!({ "register": it.register, "space": it.space }));
    json!({
        "flags": root.flags,
        "parameters": Value::from_iter(parameters),
        "static_samplers": Value::from_iter(samplers),
    })
}
