//! Microsoft's validation rules, on a module and on a container.
//!
//! [`check_module`] runs in every compile, on DXIL ops that are still instructions.
//! [`check_container`] reads a container back to that form, and adds the rules on what only
//! a finished container has: its metadata, its parts and its digest.

mod checker;
mod container;
mod describe;
mod module;
mod rule;
mod violation;

pub use container::{check_container, sign_container};
pub use module::check_module;
pub use rule::Rule;
pub use violation::{Position, Violation};
