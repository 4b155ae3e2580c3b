//! What several targets share.

/// libFuzzer aborts at any panic, even one of naga's that dxilc turns into an error. After this it
/// aborts only if the target ends in one, whose message `differential replay` shows.
pub fn allow_caught_panics() {
    std::panic::set_hook(Box::new(|_| ()));
}

/// Changes the first `len` bytes of `buffer`, mostly by words, and gives their new length.
pub fn mutate_text(buffer: &mut [u8], len: usize, most: usize, seed: u32) -> usize {
    let text = str::from_utf8(&buffer[..len]).ok().filter(|_| !seed.is_multiple_of(4));
    let changed = text.map(|text| dxilc_testing::mutate::mutate(text, seed.into()));
    let Some(changed) = changed.filter(|text| (1..=most).contains(&text.len())) else {
        return libfuzzer_sys::fuzzer_mutate(buffer, len, most);
    };
    buffer[..changed.len()].copy_from_slice(changed.as_bytes());
    changed.len()
}
