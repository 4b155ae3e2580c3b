//! Tests of the validator through its public interface.

mod assemble;
mod containers;
mod documentation;
mod rules;
