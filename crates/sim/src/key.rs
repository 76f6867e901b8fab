//! Hashes a state into a 128-bit key.
//!
//! A state is hundreds of small fields. The hash libraries take bytes, and in WebAssembly copying
//! each field into their buffer cost a third of a search, so this mixes each in as one word.

use std::hash::Hasher;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct KeyWriter(u64, u64);

impl KeyWriter {
    /// Returns the key of what was written, and starts afresh.
    pub fn take_key(&mut self) -> u128 {
        for _ in 0..3 {
            self.write_u64(0);
        }
        let Self(high, low) = std::mem::take(self);
        u128::from(high) << 64 | u128::from(low)
    }
}

macro_rules! as_one_word {
    ($($write:ident($number:ty)),+) => {
        $(#[inline(always)]
        fn $write(&mut self, number: $number) {
            self.write_u64(number as u64);
        })+
    };
}

impl Hasher for KeyWriter {
    /// For a given word this is a permutation of the state, so nothing written earlier is
    /// forgotten.
    fn write_u64(&mut self, word: u64) {
        let one = (self.0 ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let other = self.1.wrapping_add(word).wrapping_add(1).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        let one = one.rotate_left(29).wrapping_add(other);
        *self = Self(one, other.rotate_left(37) ^ one);
    }

    as_one_word!(write_u8(u8), write_u16(u16), write_u32(u32), write_usize(usize));
    as_one_word!(write_i32(i32), write_i64(i64), write_isize(isize));

    fn write_u128(&mut self, number: u128) {
        self.write_u64(number as u64);
        self.write_u64((number >> 64) as u64);
    }

    fn write(&mut self, mut bytes: &[u8]) {
        while let Some((word, rest)) = bytes.split_first_chunk() {
            self.write_u64(u64::from_le_bytes(*word));
            bytes = rest;
        }
        // The leading 1 tells how many bytes there were.
        let mut tail = 1;
        while let [byte, rest @ ..] = bytes {
            tail = tail << 8 | u64::from(*byte);
            bytes = rest;
        }
        self.write_u64(tail);
    }

    fn finish(&self) -> u64 {
        self.clone().take_key() as u64
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::hash::Hash;

    use super::*;

    fn key(value: impl Hash) -> u128 {
        let mut writer = KeyWriter::default();
        value.hash(&mut writer);
        writer.take_key()
    }

    #[test]
    fn states_that_differ_in_two_bits_differ_in_each_half_of_the_key() {
        let mut halves = HashSet::new();
        for (one, other) in (0..320).flat_map(|one| (0..=one).map(move |other| (one, other))) {
            let mut words = [0_u64; 5];
            for bit in [one, other] {
                words[bit / 64] |= 1 << (bit % 64);
            }
            let key = key(words);
            assert!(halves.insert(key as u64) && halves.insert((key >> 64) as u64), "{words:x?}");
        }
    }

    #[test]
    fn zeros_count() {
        let keys: HashSet<_> = (0..40).map(|length| key("\0".repeat(length))).collect();
        assert_eq!(keys.len(), 40);
    }
}
