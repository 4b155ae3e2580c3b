//! Keeps quiet about the panics of naga, which the library turns into errors.

use std::panic::{AssertUnwindSafe, catch_unwind, set_hook};
use std::sync::Mutex;

/// Runs `work`. If a panic ends it, gives what each panic on the way said.
pub(crate) fn held_back<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static SAID: Mutex<String> = Mutex::new(String::new());
    set_hook(Box::new(|panic| {
        if let Ok(mut said) = SAID.lock() {
            *said += &format!("dxilc: a fault in dxilc: {panic}\n");
        }
    }));
    let said = |_| SAID.lock().map(|said| said.clone()).unwrap_or_default();
    catch_unwind(AssertUnwindSafe(work)).map_err(said)
}
