#![no_main]

libfuzzer_sys::fuzz_target!(
    init: dxilc_fuzz::allow_caught_panics(),
    |bytes: &[u8]| drop(dxilc_testing::targets::wgsl(bytes))
);
libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], len: usize, most: usize, seed: u32| {
    dxilc_fuzz::mutate_text(buffer, len, most, seed)
});
