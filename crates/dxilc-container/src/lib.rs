//! The DXIL container: its parts, read and written, and its digest.
//!
//! This crate knows layouts only. What a module's parts must hold is `dxilc-dxil`'s business.

mod bytes;
mod container;
mod digest;
mod pdb;
mod program;
mod psv;
mod root_signature;
mod runtime_data;
mod signature;

pub use container::{Container, FourCc, Part, write};
pub use digest::{DigestState, digest_state, sign};
pub use pdb::write_pdb;
pub use program::{DebugName, ProgramPart, ShaderHash, encode_target};
pub use psv::{Psv, PsvElement, PsvResource, PsvResourceType};
pub use root_signature::{
    DescriptorRange, RootParameter, RootPayload, RootSignature, RootSignatureError,
    RootSignatureVersion, StaticSampler, Visibility,
};
pub use runtime_data::{NULL_REF, RuntimeDataBuilder, Subobject, SubobjectKind, Table};
pub use signature::{SignaturePart, SignatureRow};

/// Why bytes could not be read as a container or as one of its parts.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("not a DXIL container: it does not start with `DXBC`")]
    NotAContainer,
    #[error("the {0} is cut short, or an offset in it points past its end")]
    Truncated(&'static str),
    #[error("the {0} has an invalid {1}")]
    Invalid(&'static str, &'static str),
}
