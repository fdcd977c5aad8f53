//! Tells valgrind or MemorySanitizer which bytes are secret. Without them it does nothing.
#![allow(unsafe_code)]

/// Marks `bytes`, and all that is computed from them, as secret.
#[cfg(feature = "cases")]
pub fn conceal(bytes: &mut [u8]) {
    mark(bytes.as_mut_ptr(), bytes.len(), true);
}

/// Makes `value` public.
pub fn reveal<T>(mut value: T) -> T {
    mark((&raw mut value).cast(), size_of::<T>(), false);
    value
}

#[cfg(aeadkit_msan)]
fn mark(start: *mut u8, len: usize, is_secret: bool) {
    unsafe extern "C" {
        fn __msan_poison(start: *mut u8, len: usize);
        fn __msan_unpoison(start: *mut u8, len: usize);
    }
    // SAFETY: these change only the sanitizer's own record of our bytes.
    unsafe { if is_secret { __msan_poison(start, len) } else { __msan_unpoison(start, len) } }
}

/// The linker redirects the sanitizer's reports to this function, which forwards only the first from
/// each address. The thousands from `release` would keep an emulator busy for hours. It is assembly so
/// that the sanitizer does not instrument it.
#[cfg(aeadkit_msan)]
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap___msan_warning() {
    static mut SEEN: [usize; 1 << 16] = [0; 1 << 16];
    core::arch::naked_asm!(
        "mov rax, [rsp]",
        "movzx ecx, ax",
        "lea rdx, [rip + {seen}]",
        "cmp rax, [rdx + 8 * rcx]",
        "mov [rdx + 8 * rcx], rax",
        "jne __real___msan_warning",
        "ret",
        seen = sym SEEN,
    )
}

#[cfg(not(aeadkit_msan))]
fn mark(start: *mut u8, len: usize, is_secret: bool) {
    const MAKE_UNDEFINED: u64 = 0x4d43_0001;
    const MAKE_DEFINED: u64 = 0x4d43_0002;
    let kind = if is_secret { MAKE_UNDEFINED } else { MAKE_DEFINED };
    let request = [kind, start.expose_provenance() as u64, len as u64, 0, 0, 0];
    #[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
    // SAFETY: the rotations add up to none. Only valgrind sees a client request in them.
    unsafe {
        core::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") request.as_ptr(), inout("rdx") 0_usize => _, options(nostack),
        );
    }
    core::hint::black_box(request);
}
