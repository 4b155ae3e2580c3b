//! What makes a module DXIL: its entries, resources, signatures and flags, the metadata and
//! container parts that record them, and the step between op instructions and `dx.op.*` calls.

mod entry;
mod program;
mod resource;
mod signature;

pub use entry::{
    Entry, Geometry, Mesh, Node, NodeId, NodePort, NodeRecord, Tessellation, WaveSize,
};
pub use program::{Options, Program};
pub use resource::{Binding, Resource, ResourceType, Resources};
pub use signature::{Element, Signature};
