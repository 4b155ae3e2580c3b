//! The named metadata in which DXIL records a [`crate::Program`].

mod carried;
mod node;
mod read;
mod read_node;
mod write;

pub use carried::{carried_metadata, remove_carried_metadata};
pub use node::Fields;
pub(crate) use node::NodeBuilder;
pub(crate) use node::check_expansion;
pub(crate) use read::validator_version;

/// The tags of an entry's properties.
mod tag {
    pub(super) const FLAGS: u32 = 0;
    pub(super) const GEOMETRY: u32 = 1;
    pub(super) const DOMAIN: u32 = 2;
    pub(super) const HULL: u32 = 3;
    pub(super) const NUM_THREADS: u32 = 4;
    pub(super) const AUTO_BINDING_SPACE: u32 = 5;
    pub(super) const PAYLOAD_SIZE: u32 = 6;
    pub(super) const ATTRIBUTE_SIZE: u32 = 7;
    pub(super) const STAGE: u32 = 8;
    pub(super) const MESH: u32 = 9;
    pub(super) const AMPLIFICATION: u32 = 10;
    pub(super) const WAVE_SIZE: u32 = 11;
    pub(super) const ROOT_SIGNATURE: u32 = 12;
    pub(super) const FIRST_OF_NODE: u32 = 13;
    pub(super) const LAST_OF_NODE: u32 = 22;
    pub(super) const WAVE_RANGE: u32 = 23;
}

/// The tags of a resource's extra properties.
mod resource_tag {
    pub(super) const COMPONENT_TYPE: u32 = 0;
    pub(super) const STRIDE: u32 = 1;
    pub(super) const FEEDBACK: u32 = 2;
    pub(super) const ATOMIC_64: u32 = 3;
    pub(super) const REORDER_COHERENT: u32 = 4;
}

/// The tags of a signature element's extra properties.
mod element_tag {
    pub(super) const STREAM: u32 = 0;
    pub(super) const GLOBAL_SYMBOL: u32 = 1;
    pub(super) const DYNAMIC_INDEX_MASK: u32 = 2;
    pub(super) const USAGE_MASK: u32 = 3;
}
