//! Damaged input is refused, or gives a module that survives being written and read again.

use dxilc_llvm::{DebugInfo, print, write_bitcode};

use crate::{DEBUG, DEBUG_BITCODE, DXIL, MODERN, MODERN_BITCODE, debug_info, read};

/// Tries each of `rounds` damaged copies; returns how many were read.
fn attempt(original: &[u8], rounds: usize, damage: fn(&mut Vec<u8>, [usize; 3])) -> usize {
    let rounds = std::env::var("DXILC_DAMAGE_ROUNDS").map_or(rounds, |it| it.parse().unwrap());
    let mut state = 1u64;
    let mut random = |_| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize
    };
    let survives = |round: &usize| {
        let mut bytes = original.to_vec();
        (0..=round % 2).for_each(|_| damage(&mut bytes, [0; 3].map(&mut random)));
        let Ok(mut module) = read(&bytes) else { return false };
        print(&module);
        if !module.cx.typed_pointers
            && let Some(info) = DebugInfo::take(&mut module)
        {
            debug_info::type_pointers(&mut module);
            info.restore(&mut module);
        }
        if let Ok(bitcode) = write_bitcode(&module) {
            let reread = dxilc_llvm::read(&bitcode, &dxilc_llvm::ReadOptions::everything());
            assert!(reread.is_ok(), "{:?} in:\n{}", reread.err(), print(&module));
        }
        true
    };
    (0..rounds).filter(survives).count()
}

#[test]
fn bitcode_with_flipped_bits() {
    let dxil = write_bitcode(&read(DXIL).unwrap()).unwrap();
    for original in [MODERN_BITCODE[1], DEBUG_BITCODE[1], &dxil] {
        let flip = |bytes: &mut Vec<u8>, [at, bit, _]: [usize; 3]| {
            let at = at % bytes.len();
            bytes[at] ^= 1 << (bit % 8);
        };
        assert!(attempt(original, 500, flip) > 50);
    }
}

#[test]
fn text_with_moved_words() {
    for original in [MODERN, DEBUG, DXIL] {
        let replace = |bytes: &mut Vec<u8>, [at, from, count]: [usize; 3]| {
            let mut words: Vec<_> =
                bytes.split_inclusive(|it| !it.is_ascii_alphanumeric()).collect();
            let (at, word) = (at % words.len(), words[from % words.len()]);
            words.splice(at..=at, std::iter::repeat_n(word, [0, 1, 1, 2][count % 4]));
            *bytes = words.concat();
        };
        assert!(attempt(original.as_bytes(), 500, replace) > 5);
    }
}

#[test]
fn a_function_with_the_wrong_length() {
    let mut bytes = write_bitcode(&read(DXIL.as_bytes()).unwrap()).unwrap();
    let (words, _) = bytes.as_chunks_mut::<4>();
    // The last function's block ends just ahead of the word that ends the module.
    let end = words.len() - 1;
    let is_length = |&at: &usize| u32::from_le_bytes(words[at]) as usize == end - at - 1;
    let length = (0..end).find(is_length).unwrap();
    words[length] = 1u32.to_le_bytes();
    assert!(read(&bytes).unwrap_err().to_string().contains("function"));
}

#[test]
fn dxil_with_a_block_that_llvm_3_7_lacks() {
    let mut bytes = write_bitcode(&read(DXIL.as_bytes()).unwrap()).unwrap();
    // An empty block with id 13 and ids of 2 bits, between the magic number and the module.
    let block = [1 | 13 << 2 | 2 << 10, 1, 0].map(u32::to_le_bytes);
    bytes.splice(4..4, block.concat());
    assert!(read(&bytes).unwrap_err().to_string().contains("LLVM 3.7 has no block of this kind"));
}
