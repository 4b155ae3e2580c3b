//! A short differential run. The `differential` command makes long ones.

use dxilc_testing::differential::{check, check_wgsl, read};
use dxilc_testing::generate::{Choices, generate, generate_wgsl};
use dxilc_testing::reduce::reduce;

#[test]
fn generated_shaders_agree_before_and_after_compiling() {
    for seed in 0..100 {
        assert_eq!(check(generate(Choices::from_seed(seed)).as_bytes()).err(), None, "seed {seed}");
    }
}

#[test]
fn generated_wgsl_does_the_same_optimized_and_not() {
    for seed in 0..15 {
        assert_eq!(check_wgsl(&generate_wgsl(Choices::from_seed(seed))), Ok(()), "seed {seed}");
    }
}

#[test]
fn the_reducer_keeps_what_is_interesting_and_little_else() {
    let shaders = (0..).map(|seed| generate(Choices::from_seed(seed)));
    let has_switch = |text: &str| text.contains(" switch ") && read(text.as_bytes()).is_ok();
    let shader = shaders.filter(|text| text.lines().count() < 200).find(|text| has_switch(text));
    let small = reduce(&shader.unwrap(), has_switch);
    assert!(has_switch(&small) && small.lines().count() < 50, "{small}");
}
