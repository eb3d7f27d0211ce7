//! The 68000's divisions: 32 bits by 16, giving 16.
//!
//! A quotient that does not fit leaves the register as it was, so the result is the dividend's low word. A zero
//! divisor, which would stop a real machine, is treated alike.

/// DIVU.
pub fn divu(dividend: u32, divisor: u16) -> u16 {
    dividend.checked_div(divisor.into()).and_then(|quotient| quotient.try_into().ok()).unwrap_or(dividend as u16)
}

/// DIVS, which truncates toward zero.
pub fn divs(dividend: i32, divisor: i16) -> i16 {
    dividend.checked_div(divisor.into()).and_then(|quotient| quotient.try_into().ok()).unwrap_or(dividend as i16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotients_truncate_or_leave_the_low_word() {
        assert_eq!((divs(-7, 2), divs(0x0012_3456, 2), divs(i32::MIN, -1), divs(5, 0)), (-3, 0x3456, 0, 5));
        assert_eq!((divu(0x1_fffe, 2), divu(0x2_0001, 2), divu(5, 0)), (0xffff, 1, 5));
    }
}
