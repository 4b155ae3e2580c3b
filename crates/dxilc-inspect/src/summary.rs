//! [`Reflection`] as text for people.

use std::fmt;

use dxilc_dxil::{Binding, Entry, Shape, Variable};
use dxilc_spec::{ResourceKind, Stage, Stages};

use crate::{BoundResource, Reflection, names};

impl fmt::Display for Reflection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let out = &mut String::new();
        say!(out, "Stage:        {}", self.stage);
        say!(out, "Shader model: {}", self.shader_model);
        say!(out, "Validator:    {}", self.validator_version);
        say!(out, "Digest:       {}", self.digest_name());
        if let Some(hash) = self.hash {
            say!(out, "Hash:         {hash}");
        }
        let parts: Vec<_> =
            self.parts.iter().map(|(name, size)| format!("{name} {size}")).collect();
        say!(out, "Parts:        {} (bytes)", parts.join(", "));
        say!(out, "Flags:        {:#x}", self.flags.bits());
        let labels = self.flags.descriptions().chain(self.flags.features().descriptions());
        labels.for_each(|label| say!(out, "  {label}"));
        self.entries.iter().for_each(|it| entry(out, it));
        if !self.resources.is_empty() {
            out.push_str("\nResources\n");
        }
        self.resources.iter().for_each(|it| self.summarize_resource(out, it));
        f.write_str(out)
    }
}

fn entry(out: &mut String, entry: &Entry) {
    out.push('\n');
    say!(out, "Entry {} ({})", entry.name, entry.stage);
    if Stages::THREAD_GROUPS.has(entry.stage) {
        let [x, y, z] = entry.num_threads;
        say!(out, "  Threads: {x} x {y} x {z}");
    }
    match entry.wave_size {
        Some(size) if size.max != 0 => say!(out, "  Wave size: {} to {}", size.min, size.max),
        Some(size) => say!(out, "  Wave size: {}", size.min),
        None => {}
    }
    if let Some(root) = &entry.root_signature {
        let (parameters, samplers) = (root.parameters.len(), root.static_samplers.len());
        say!(out, "  Root signature: parameters {parameters}, static samplers {samplers}");
    }
    let third = if entry.stage == Stage::Mesh { "Primitive outputs" } else { "Patch constants" };
    for (signature, title) in entry.signatures.iter().zip(["Inputs", "Outputs", third]) {
        if !signature.elements.is_empty() {
            say!(out, "  {title}");
        }
        for element in &signature.elements {
            let rows = if element.rows > 1 { format!("[{}]", element.rows) } else { String::new() };
            let name = format!("{}{}{rows}", element.name, element.indices.first().unwrap_or(&0));
            let mask = names::mask(element.register_mask(), "");
            let place = element.start.map_or(String::new(), |(row, _)| format!("{row}.{mask}"));
            let ty = names::component_type(element.component_type);
            let mode = names::interpolation(element.interpolation);
            say!(out, "{}", format!("    {name:<24} {ty:<4} {place:<8} {mode}").trim_end());
        }
    }
}

impl Reflection {
    fn summarize_resource(&self, out: &mut String, resource: &BoundResource) {
        let BoundResource { name, binding, ty, layout } = resource;
        let place = match binding.lower_bound {
            Binding::UNASSIGNED => "unassigned".to_owned(),
            first => format!("{}{first}, space{}", ty.class.register_letter(), binding.space),
        };
        let count = match binding.size {
            1 => String::new(),
            Binding::UNBOUNDED => "[]".to_owned(),
            size => format!("[{size}]"),
        };
        let detail = match ty.kind {
            ResourceKind::CBuffer => format!(", {} bytes", ty.size),
            ResourceKind::StructuredBuffer => {
                format!(", stride {}{}", ty.size, if ty.has_counter { ", counter" } else { "" })
            }
            kind if kind.is_typed() => {
                format!(" of {} x {}", ty.component_count, names::component_type(ty.component_type))
            }
            _ => String::new(),
        };
        say!(
            out,
            "  {place:<14} {:<24} {}{detail}",
            format!("{name}{count}"),
            ty.class_name().concat()
        );
        layout.iter().for_each(|whole| self.summarize_members(out, whole, 0));
    }

    fn summarize_members(&self, out: &mut String, whole: &Variable, indent: usize) {
        let Shape::Struct(_, members) = &whole.shape else { return };
        for member in members {
            let ty = names::hlsl_type(&member.shape, self.has_native_low_precision());
            let (name, note) =
                (names::declarator(member), if member.is_used { "" } else { " (unused)" });
            say!(out, "    {:>6}  {:indent$}{ty} {name}{note}", member.offset, "");
            self.summarize_members(out, member, indent + 2);
        }
    }
}
