//! The result of a compile.

use dxilc_container::{Container, FourCc};

use crate::Timings;

/// A compiled shader.
#[derive(Clone, Debug, Default)]
pub struct Shader {
    /// What Direct3D 12 takes as a shader's bytecode.
    pub container: Vec<u8>,
    /// The debug file, if [`DebugOptions::pdb`](crate::DebugOptions::pdb) asked for one.
    pub pdb: Option<Vec<u8>>,
    pub timings: Timings,
}

impl Shader {
    /// The contents of one of the container's parts, such as `*b"RTS0"`.
    pub fn part(&self, name: [u8; 4]) -> Option<&[u8]> {
        Container::parse(&self.container).ok()?.part(FourCc(name))
    }
}
