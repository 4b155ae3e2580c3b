//! Executes shaders before and after the pipeline, and tries the limits.

mod cases;
mod generated;
mod interpreter;
mod limits;
mod shapes;
mod small_stack;
