//! What the caller decides about a translation.

use std::collections::{BTreeMap, BTreeSet};

use dxilc_spec::{ShaderModel, Stage};
use naga::ResourceBinding;

use crate::signature;

/// How to translate a module. The defaults keep every guarantee of WGSL.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The entry point's name. By default the only one of the stage, or else `main`.
    pub entry_point: Option<String>,
    /// The entry point's stage. By default any.
    pub stage: Option<Stage>,
    /// By default the lowest that the entry point needs.
    pub shader_model: Option<ShaderModel>,
    /// Values for `override` declarations, each under its `@id` if it has one, else its name.
    pub overrides: Vec<(String, f64)>,
    /// Where resources are bound; one that is used but not listed is an error. Without a map,
    /// `@group(g) @binding(b)` is register `b` of space `g`.
    pub bindings: Option<BTreeMap<ResourceBinding, BindTarget>>,
    /// Where external textures are bound. For one that is not listed, the parameters and the first
    /// plane are at its own register, and the other planes 256 and 512 spaces further on.
    pub external_textures: BTreeMap<ResourceBinding, ExternalTexture>,
    /// Takes samplers from heaps, rather than from registers of their own.
    pub sampler_heaps: Option<SamplerHeaps>,
    /// The cbuffer of each group's dynamic offsets; see [`BindTarget::dynamic_offset`].
    pub dynamic_offsets: BTreeMap<u32, DynamicOffsets>,
    /// A cbuffer of three words: a draw's first vertex and first instance, which are then added to
    /// `vertex_index` and `instance_index`, or a dispatch's `num_workgroups`. Without it nothing is
    /// added, and `num_workgroups` is read from `b0` of space 255.
    pub special_constants: Option<Register>,
    /// The cbuffer that holds the `immediate` variable. By default `b1` of space 255.
    pub immediates: Option<Register>,
    /// The locations that the pixel shader reads; see [`fragment_locations`]. A vertex shader drops
    /// its other outputs, so that the two signatures match.
    pub fragment_inputs: Option<BTreeSet<u32>>,
    /// Whether the render targets are multisampled, which rules out conservative depth.
    pub multisampled: bool,
    /// The guarantees that cost instructions.
    pub checks: Checks,
    /// Names variables and their types for debug information.
    pub describe_variables: bool,
}

/// Guarantees of WGSL that a trusted shader can do without. All are on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checks {
    /// Clamps every index that Direct3D does not guard.
    pub clamp_indices: bool,
    /// Zeroes workgroup memory before the entry point runs.
    pub zero_workgroup_memory: bool,
    /// Gives every loop an end, so that no driver can assume that it is never reached.
    pub bound_loops: bool,
}

impl Default for Checks {
    fn default() -> Self {
        Self { clamp_indices: true, zero_workgroup_memory: true, bound_loops: true }
    }
}

/// A Direct3D register. Its class (`b`, `t`, `u` or `s`) follows from what is bound to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Register {
    pub space: u32,
    pub index: u32,
}

/// How one resource is bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BindTarget {
    /// With [`Options::sampler_heaps`], a sampler's `index` is its place in its group's buffer.
    pub register: Register,
    /// The length of a binding array, in place of the declared one.
    pub array_size: Option<u32>,
    /// For a storage buffer: the word of its group's [`DynamicOffsets`] that says where it starts.
    pub dynamic_offset: Option<u32>,
    /// Whether the buffer is a root descriptor, which Direct3D does not guard, so that indices into
    /// its arrays of fixed size are clamped.
    pub root_descriptor: bool,
}

/// Samplers as wgpu binds them: whole heaps, and for each group a buffer of indices into them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SamplerHeaps {
    /// The first of 2048 registers of ordinary samplers.
    pub standard: Register,
    /// The first of 2048 registers of comparison samplers.
    pub comparison: Register,
    /// Each group's structured buffer of `u32` indices.
    pub index_buffers: BTreeMap<u32, Register>,
}

/// A cbuffer of byte offsets, one word for each storage buffer that has one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DynamicOffsets {
    pub register: Register,
    pub count: u32,
}

/// The parts of a `texture_external`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ExternalTexture {
    pub planes: [Register; 3],
    /// A cbuffer in the layout of naga's `NagaExternalTextureParams`.
    pub parameters: Register,
}

/// The locations that a fragment entry point reads, if the module has one of this name.
pub fn fragment_locations(module: &naga::Module, name: &str) -> Option<BTreeSet<u32>> {
    let mut entries = module.entry_points.iter();
    let entry = entries.find(|it| it.stage == naga::ShaderStage::Fragment && it.name == name)?;
    Some(signature::inputs(module, &entry.function).filter_map(|it| it.location()).collect())
}
