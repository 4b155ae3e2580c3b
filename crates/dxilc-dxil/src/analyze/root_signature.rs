//! Reads `dx.rootsignatures`, in which clang records parsed root signatures.

use dxilc_container::{
    DescriptorRange, RootParameter, RootPayload, RootSignature, RootSignatureVersion,
    StaticSampler, Visibility,
};
use dxilc_ir::{Context, Result};
use dxilc_spec::ResourceClass;

use super::EntryIndices;
use crate::Program;
use crate::metadata::Fields;

impl Program {
    pub(super) fn read_root_signatures(&mut self, cx: &Context, at: &EntryIndices) -> Result<()> {
        for record in Fields::all(cx, "dx.rootsignatures") {
            // Clang also records those of functions that this compile does not make entries.
            if let Some(index) = record.exactly(3)?.function(0)?.and_then(|func| at[func]) {
                self.entries[index].root_signature = Some(root_signature(record)?);
            }
        }
        Ok(())
    }
}

fn root_signature(record: Fields) -> Result<RootSignature> {
    let version = record.coded(2, "root signature version", RootSignatureVersion::from_code)?;
    let mut root =
        RootSignature { version, flags: 0, parameters: Vec::new(), static_samplers: Vec::new() };
    // Version 1.0 has no flags, though clang records those that it implies.
    let flag_mask = if version == RootSignatureVersion::V1_0 { 0 } else { u32::MAX };
    record.node(1)?.map_nodes(0, |element| {
        match element.string(0)? {
            "RootFlags" => root.flags = element.exactly(2)?.int(1)?,
            "StaticSampler" => root.static_samplers.push(static_sampler(element)?),
            kind => root.parameters.push(RootParameter {
                visibility: Visibility(element.int(1)?),
                payload: payload(kind, element, flag_mask)?,
            }),
        }
        Ok(())
    })?;
    Ok(root)
}

fn payload(kind: &str, element: Fields, flag_mask: u32) -> Result<RootPayload> {
    if kind == "DescriptorTable" {
        return element.map_nodes(2, |it| range(it, flag_mask)).map(RootPayload::Table);
    }
    let class = kind.strip_prefix("Root").and_then(class);
    if kind != "RootConstants" && class.is_none_or(|class| class == ResourceClass::Sampler) {
        return Err(element.malformed(format_args!("`{kind}` is no kind of element")));
    }
    let [register, space, last] = element.exactly(5)?.ints(2)?;
    Ok(match class {
        Some(class) => RootPayload::Descriptor { class, register, space, flags: last & flag_mask },
        None => RootPayload::Constants { register, space, count: last },
    })
}

fn range(fields: Fields, flag_mask: u32) -> Result<DescriptorRange> {
    let (name, [count, register, space, offset, flags]) =
        (fields.exactly(6)?.string(0)?, fields.ints(1)?);
    let class = class(name)
        .ok_or_else(|| fields.malformed(format_args!("`{name}` is no kind of range")))?;
    Ok(DescriptorRange { class, count, register, space, flags: flags & flag_mask, offset })
}

fn class(name: &str) -> Option<ResourceClass> {
    let index = ["SRV", "UAV", "CBV", "Sampler"].iter().position(|&other| other == name)?;
    Some(ResourceClass::ALL[index])
}

fn static_sampler(fields: Fields) -> Result<StaticSampler> {
    let mut words = [0; 13];
    for (index, word) in (1..).zip(&mut words) {
        let is_float = matches!(index, 5 | 9 | 10);
        *word = if is_float { fields.float(index)?.to_bits() } else { fields.int(index)? };
    }
    // Clang 21 records no flags.
    let flags = if fields.len() == 14 { 0 } else { fields.exactly(15)?.int(14)? };
    Ok(StaticSampler::from_words(words, flags))
}
