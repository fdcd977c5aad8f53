//! A build that leaves the stack alone.

pub const WIPES_STACK: bool = false;

pub fn stack_pointer(_: usize) -> u64 {
    u64::MAX
}

pub unsafe fn zero_down_to<const HAS_AVX2: bool>(_: u64) {}
