#![no_main]

libfuzzer_sys::fuzz_target!(
    // libFuzzer's hook would abort at the panics of naga, which dxilc turns into errors.
    init: std::panic::set_hook(Box::new(|_| ())),
    |bytes: &[u8]| drop(dxilc_testing::targets::spirv(bytes))
);
