#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(dxilc_testing::targets::spirv(bytes)));
