//! Executes shaders before and after the pipeline, and tries the limits.

mod cases;
mod generated;
mod interpreter;
