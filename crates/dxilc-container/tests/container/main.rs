//! Each layout against bytes that were made elsewhere, and damaged bytes against each reader.

mod parts;
mod root_signatures;

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
