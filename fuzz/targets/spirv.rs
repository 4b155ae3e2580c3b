#![no_main]

libfuzzer_sys::fuzz_target!(
    init: dxilc_fuzz::allow_caught_panics(),
    |bytes: &[u8]| drop(dxilc_testing::targets::spirv(bytes))
);
