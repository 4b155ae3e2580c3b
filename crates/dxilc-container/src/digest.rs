//! The digest in a container's header, which tells Direct3D that the shader was validated.

use std::ops::Range;

use crate::container::sized;

const FIELD: Range<usize> = 4..20;

/// What a container's digest field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DigestState {
    /// Zeros: the container was never signed.
    Absent,
    Valid,
    Wrong,
}

/// Compares a container's digest with its contents.
pub fn digest_state(container: &[u8]) -> DigestState {
    match sized(container) {
        Ok(bytes) if bytes[FIELD] == [0; 16] => DigestState::Absent,
        Ok(bytes) if bytes[FIELD] == digest(&bytes[FIELD.end..]) => DigestState::Valid,
        _ => DigestState::Wrong,
    }
}

/// Writes the digest. Only a container that has passed validation may be signed; bytes that are
/// no container stay as they are.
pub fn sign(container: &mut [u8]) {
    if let Ok(bytes) = sized(container) {
        let digest = digest(&bytes[FIELD.end..]);
        container[FIELD].copy_from_slice(&digest);
    }
}

/// MD5, but with the length in the first and last word of the final block.
fn digest(data: &[u8]) -> [u8; 16] {
    let mut state = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];
    let (blocks, rest) = data.as_chunks::<64>();
    md5::block_api::compress(&mut state, blocks);

    let mut tail = [0; 128];
    let (rest_at, last_block) = if rest.len() < 56 { (4, 0) } else { (0, 64) };
    tail[rest_at..][..rest.len()].copy_from_slice(rest);
    tail[rest_at + rest.len()] = 0x80;
    let size = data.len() as u32;
    tail[last_block..][..4].copy_from_slice(&(size << 3).to_le_bytes());
    tail[last_block + 60..][..4].copy_from_slice(&(size << 1 | 1).to_le_bytes());
    md5::block_api::compress(&mut state, tail[..last_block + 64].as_chunks().0);

    std::array::from_fn(|index| state[index / 4].to_le_bytes()[index % 4])
}
