//! What makes a module DXIL: its entries, resources, signatures and flags, the metadata and
//! container parts that record them, and the step between op instructions and `dx.op.*` calls.
//!
//! Compiling goes [`Program::analyze`], passes, [`Program::finish`], validation, [`lower`], and
//! [`Lowered::parts`]. Reading goes [`raise`] and [`Program::read`].

mod analyze;
mod annotations;
mod attachments;
mod attributes;
mod barrier;
mod calls;
mod compatibility;
mod dependencies;
mod describe;
mod entry;
mod finish;
mod flags;
mod handles;
mod insert;
mod io;
mod layout;
mod library;
mod lower;
mod metadata;
mod pack;
mod parts;
mod pointers;
mod program;
mod raise;
mod reflection;
mod resource;
mod signature;
mod symbols;
mod triple;

pub use annotations::Matrix;
pub use attributes::is_sound_attribute;
pub use barrier::BarrierNeeds;
pub use compatibility::Compatibility;
pub use dependencies::DependencyTable;
use dependencies::compute_dependencies;
pub use describe::{describe_flags, describe_metadata};
pub use entry::{
    Entry, Geometry, Mesh, Node, NodeId, NodePort, NodeRecord, Tessellation, WaveSize,
};
pub use finish::{LEGACY_LAYOUT, NATIVE_LAYOUT, prepare};
pub use flags::FlagAnalysis;
pub use handles::{Handle, Handles};
pub use layout::{Shape, Variable};
pub use lower::{Lowered, lower};
pub use metadata::{Fields, carried_metadata, remove_carried_metadata};
pub use pack::{Conflict, Registers};
pub use pointers::bytes_behind;
pub use program::{Options, Program};
pub use raise::raise;
pub use resource::{Binding, Resource, ResourceType, Resources};
pub use signature::{Element, Signature};
pub use symbols::plain_name;
