//! Entry points and the properties of each stage. Numbers that stand for a choice are DXIL's.

use dxilc_container::RootSignature;
use dxilc_ir::{Context, Error, Func};
use dxilc_spec::{ShaderFlags, SignatureKind, Stage};

use crate::Signature;

/// An entry point. Properties that its stage lacks keep their defaults.
#[derive(Clone, Debug)]
pub struct Entry {
    pub function: Func,
    pub name: String,
    pub stage: Stage,
    /// The mask in the entry's own record. In a library that holds early depth-stencil alone.
    pub flags: ShaderFlags,
    /// Indexed by [`SignatureKind`].
    pub signatures: [Signature; 3],
    pub root_signature: Option<RootSignature>,
    pub num_threads: [u32; 3],
    pub wave_size: Option<WaveSize>,
    pub early_depth_stencil: bool,
    pub geometry: Geometry,
    pub tessellation: Tessellation,
    pub mesh: Mesh,
    /// Bytes in the payload of a ray, mesh or amplification shader, or a callable's parameter.
    pub payload_size: u32,
    /// Bytes in the attributes of a hit.
    pub attribute_size: u32,
    /// Present if the entry has any property of a work graph node.
    pub node: Option<Box<Node>>,
}

impl Entry {
    /// An entry without properties.
    pub fn new(function: Func, name: String, stage: Stage) -> Self {
        Self {
            function,
            name,
            stage,
            flags: ShaderFlags::empty(),
            signatures: Default::default(),
            root_signature: None,
            num_threads: [0; 3],
            wave_size: None,
            early_depth_stencil: false,
            geometry: Geometry::default(),
            tessellation: Tessellation::default(),
            mesh: Mesh::default(),
            payload_size: 0,
            attribute_size: 0,
            node: None,
        }
    }

    /// One of the three signatures.
    pub fn signature(&self, kind: SignatureKind) -> &Signature {
        &self.signatures[kind as usize]
    }

    /// An error at the entry's function. `why` goes on from its name.
    #[cold]
    pub(crate) fn error(&self, cx: &Context, why: impl std::fmt::Display) -> Error {
        Error::new(cx.functions[self.function].origin, format!("the entry `{}` {why}", self.name))
    }
}

/// The wave sizes that an entry allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WaveSize {
    pub min: u32,
    /// Zero if only `min` is allowed.
    pub max: u32,
    /// Zero if none is preferred.
    pub preferred: u32,
}

/// The properties of a geometry shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Geometry {
    /// A `D3D_PRIMITIVE`.
    pub input_primitive: u32,
    pub max_vertices: u32,
    /// A bit for each stream that is written.
    pub streams: u32,
    /// A `D3D_PRIMITIVE_TOPOLOGY`.
    pub topology: u32,
    pub instances: u32,
}

/// The properties of a hull shader; a domain shader has `domain` and `input_control_points`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tessellation {
    pub patch_function: Option<Func>,
    pub input_control_points: u32,
    pub output_control_points: u32,
    /// 1 isoline, 2 triangle, 3 quad.
    pub domain: u32,
    /// 1 integer, 2 power of two, 3 fractional odd, 4 fractional even.
    pub partitioning: u32,
    /// 1 point, 2 line, 3 clockwise triangle, 4 counterclockwise triangle.
    pub output_primitive: u32,
    pub max_factor: f32,
}

/// The output limits of a mesh shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mesh {
    pub max_vertices: u32,
    pub max_primitives: u32,
    /// 1 line, 2 triangle.
    pub topology: u32,
}

/// The properties of a work graph node.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    /// 1 broadcasting, 2 coalescing, 3 thread.
    pub launch: u32,
    pub is_program_entry: bool,
    pub id: NodeId,
    pub shares_input_of: NodeId,
    pub local_root_table: Option<u32>,
    pub dispatch_grid: [u32; 3],
    pub max_dispatch_grid: [u32; 3],
    pub max_recursion_depth: u32,
    pub inputs: Vec<NodePort>,
    pub outputs: Vec<NodePort>,
}

/// A node's name, empty for none, and its place in an array of nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeId {
    pub name: String,
    pub index: u32,
}

/// An input or output of a node.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodePort {
    /// DXIL's node I/O flags.
    pub flags: u32,
    pub record: NodeRecord,
    /// The node that an output feeds.
    pub target: NodeId,
    pub max_records: u32,
    pub max_records_shared_with: Option<u32>,
    pub array_size: u32,
    pub allows_sparse_nodes: bool,
}

/// The records that pass through a [`NodePort`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeRecord {
    pub size: u32,
    pub alignment: u32,
    /// The byte offset, component type and component count of `SV_DispatchGrid`, or zeros.
    pub dispatch_grid: [u32; 3],
}
