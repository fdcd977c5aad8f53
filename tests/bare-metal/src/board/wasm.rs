//! WebAssembly. `run-wasm.mjs` supplies the imports.

#![allow(unsafe_code, reason = "these are the host's functions")]

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn write(start: *const u8, len: usize);
    safe fn stop() -> !;
}

pub fn print(text: &str) {
    // SAFETY: the host only reads `text`.
    unsafe { write(text.as_ptr(), text.len()) };
}

pub fn exit() -> ! {
    stop()
}
