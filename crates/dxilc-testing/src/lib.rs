//! Tests dxilc with no outside tool: a [generator](generate) of shaders, an
//! [interpreter](interpret) for its input and its output, and a [reducer](reduce) for failures.

pub mod buffers;
pub mod differential;
pub mod export;
pub mod generate;
pub mod interpret;
pub mod mutate;
pub mod reduce;
pub mod targets;
