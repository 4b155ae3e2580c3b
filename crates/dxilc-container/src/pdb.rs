//! A shader's PDB: a multi-stream file, whose sixth stream is a container of debug parts.

use crate::bytes::Put;

const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const BLOCK_SIZE: u32 = 512;
/// The header and two maps of free blocks come first, then the list of the directory's blocks.
const BLOCK_LIST: u32 = 3;
const FREE_BLOCK_MAP: u32 = 1;
const VERSION: u32 = 20_000_404;

/// The PDB around `container`. Tools match it with a shader by `hash`, that of the HASH part.
pub fn write_pdb(container: &[u8], hash: [u8; 16]) -> Vec<u8> {
    let (signature, age, empty_name_table) = (0, 1, [0, 0, 1, 0, 0, 0, 0]);
    let mut identity = Vec::new();
    identity.put(&[VERSION, signature, age]);
    identity.extend(hash);
    identity.put(&empty_name_table);
    multi_stream_file([&[], &identity, &[], &[], &[], container])
}

fn multi_stream_file<const N: usize>(streams: [&[u8]; N]) -> Vec<u8> {
    let blocks_for = |bytes: u32| bytes.div_ceil(BLOCK_SIZE);
    let sizes = streams.map(|stream| stream.len() as u32);
    let stream_blocks: u32 = sizes.map(blocks_for).iter().sum();
    let directory_size = 4 * (1 + N as u32 + stream_blocks);
    let directory = BLOCK_LIST + blocks_for(4 * blocks_for(directory_size));
    let first_stream = directory + blocks_for(directory_size);
    let end = first_stream + stream_blocks;

    let mut out = Vec::with_capacity(end as usize * BLOCK_SIZE as usize);
    let end_block =
        |out: &mut Vec<u8>| out.resize(out.len().next_multiple_of(BLOCK_SIZE as usize), 0);
    out.extend(MAGIC);
    out.put(&[BLOCK_SIZE, FREE_BLOCK_MAP, end, directory_size, 0, BLOCK_LIST]);
    out.resize((BLOCK_LIST * BLOCK_SIZE) as usize, 0);
    (directory..first_stream).for_each(|block| out.put(&[block]));
    end_block(&mut out);
    out.put(&[N as u32]);
    out.put(&sizes);
    (first_stream..end).for_each(|block| out.put(&[block]));
    end_block(&mut out);
    for stream in streams {
        out.extend(stream);
        end_block(&mut out);
    }
    out
}
