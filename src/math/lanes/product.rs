//! The rounded high half of a product, which is the one operation that we write for each kind of processor.

use fearless_simd::prelude::*;

use super::UNIT;

/// Returns from the caller with the instruction's result, if `$simd` is of that level. The vectors then are its own.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! use_instruction {
    ($simd:ident is $level:ident, $vector:ident: $instruction:ident($a:ident, $b:ident)) => {
        if let fearless_simd::Level::$level(token) = $simd.level() {
            use fearless_simd::{$level, $vector};
            fearless_simd::kernel!(
                #[inline(always)]
                fn multiply(token: $level, a: $vector<$level>, b: $vector<$level>) -> $vector<$level> {
                    $instruction(a.into(), b.into()).simd_into(token)
                }
            );
            let (a, b) = ($vector::from_slice(token, $a.as_slice()), $vector::from_slice(token, $b.as_slice()));
            return S::i16s::from_slice($simd, multiply(token, a, b).as_slice());
        }
    };
}

/// `a * b / 32768`, rounded. The two must not both be -32768, where processors disagree.
#[inline(always)]
pub fn high_product<S: Simd>(a: S::i16s, b: S::i16s) -> S::i16s {
    // Most processors have this as one instruction, which the compiler does not find in the portable form.
    let simd = a.token();
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_mm_mulhrs_epi16, _mm256_mulhrs_epi16, _mm512_mulhrs_epi16};
        use_instruction!(simd is Avx512, i16x32: _mm512_mulhrs_epi16(a, b));
        use_instruction!(simd is Avx2, i16x16: _mm256_mulhrs_epi16(a, b));
        use_instruction!(simd is Sse4_2, i16x8: _mm_mulhrs_epi16(a, b));
    }
    #[cfg(target_arch = "aarch64")]
    {
        use std::arch::aarch64::vqrdmulhq_s16;
        use_instruction!(simd is Neon, i16x8: vqrdmulhq_s16(a, b));
    }
    let ((low, high), half) = (a.widening_mul(b), S::i32s::splat(simd, 1 << (UNIT - 1)));
    ((low + half) >> UNIT).narrow((high + half) >> UNIT)
}
