//! Fixed-point arithmetic on sixteen 16-bit numbers at once.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, u8x16, u8x32};

/// Sixteen numbers. Sums and whole products wrap, which takes the remainder of a phase for nothing.
pub type Lanes<S> = i16x16<S>;

/// `a * b / 32768`, rounded: a product in which one factor is a fraction of 15 bits.
#[inline(always)]
pub fn scale<S: Simd>(a: Lanes<S>, b: impl SimdInto<Lanes<S>, S>) -> Lanes<S> {
    let simd = a.simd;
    let b = b.simd_into(simd);
    // AVX2 has this as one instruction, which the compiler does not find in the portable form.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        use std::arch::x86_64::{__m256i, _mm256_mulhrs_epi16};
        fearless_simd::kernel!(
            #[inline(always)]
            fn multiply(avx2: Avx2, a: __m256i, b: __m256i) -> __m256i {
                _mm256_mulhrs_epi16(a, b)
            }
        );
        return multiply(avx2, a.into(), b.into()).simd_into(simd);
    }
    let (low, high) = a.widening_mul(b);
    ((low + 0x4000) >> 15).narrow((high + 0x4000) >> 15)
}

/// The entries of `table` at indices from 0 to 15.
#[inline(always)]
pub fn look_up<S: Simd>(table: &[u8; 16], indices: Lanes<S>) -> Lanes<S> {
    let table = u8x32::block_splat(u8x16::from_slice(indices.simd, table));
    table.swizzle_dyn_within_blocks(indices.bitcast::<u8x32<S>>()).bitcast::<Lanes<S>>() & 0xff
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use proptest::prelude::*;

    use super::*;
    use crate::math::simd;

    proptest! {
        #![proptest_config(crate::math::seeded())]

        #[test]
        fn every_level_rounds_a_product_alike(mut a: [i16; 16], mut b: [i16; 16]) {
            (a[0], b[0]) = (i16::MIN, i16::MIN);
            let expected = std::array::from_fn(|n| ((i32::from(a[n]) * i32::from(b[n]) + 0x4000) >> 15) as i16);
            for level in simd::levels() {
                prop_assert_eq!(dispatch!(level, simd => *scale(Lanes::load_array(simd, a), b)), expected);
            }
        }
    }
}
