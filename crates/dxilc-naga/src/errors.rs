//! naga's failures as our errors.

use std::panic::{AssertUnwindSafe, catch_unwind};

use dxilc_ir::{Error, Origin, Result};

use crate::origin;

/// An error whose message is the whole chain of causes.
pub(crate) fn with_causes(origin: Origin, error: &dyn std::error::Error) -> Error {
    let chain = std::iter::successors(Some(error), |error| error.source());
    Error::new(origin, chain.map(ToString::to_string).collect::<Vec<_>>().join(": "))
}

pub(crate) fn syntax_error(error: &naga::front::wgsl::ParseError) -> Error {
    let mut message = error.message().to_owned();
    for detail in error.labels().map(|(_, label)| label).chain(error.notes()) {
        if !message.contains(detail) {
            message = format!("{}; {detail}", message.trim_end_matches('.'));
        }
    }
    let place = error.labels().next().map(|(span, _)| origin(span));
    Error::new(place.unwrap_or_default(), message)
}

/// Runs a step of naga, which panics on some malformed input, above all in SPIR-V.
pub(crate) fn guarded<T>(step: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(step)).map_err(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(panic.downcast_ref().copied()).unwrap_or_default();
        Error::unlocated(format!("naga gave up on this module, which may be malformed: {cause}"))
    })
}
