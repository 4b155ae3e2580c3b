//! Refusals, and where in the input they arise.

use cranelift_entity::packed_option::PackedOption;

use crate::Md;

/// Where an instruction or a declaration comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// One more than the byte offset in the input text; zero if there is none.
    position: u32,
    /// The `!dbg` location.
    pub debug: PackedOption<Md>,
}

impl Origin {
    /// The origin at a byte offset of the input text.
    pub fn at(offset: usize) -> Self {
        let position = u32::try_from(offset + 1).unwrap_or(0);
        Self { position, debug: None.into() }
    }

    /// The byte offset in the input text, if the input was text.
    pub fn offset(self) -> Option<usize> {
        (self.position as usize).checked_sub(1)
    }
}

/// Why an input cannot be compiled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub message: Box<str>,
    pub origin: Origin,
}

impl Error {
    /// An error at a place in the input.
    #[cold]
    pub fn new(origin: Origin, message: impl Into<Box<str>>) -> Self {
        Self { message: message.into(), origin }
    }

    /// An error that concerns the input as a whole.
    #[cold]
    pub fn unlocated(message: impl Into<Box<str>>) -> Self {
        Self::new(Origin::default(), message)
    }
}

/// The result of a step that may refuse its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;
