//! The QEMU plugin of `compare-traces`, which describes what the guest must do.
//!
//! It records the address of every block that runs and of every load and store, and holds later
//! runs to that record. It prints, among the guest's own lines:
//!
//! - `origin ADDRESS`: where `trace_start` was loaded;
//! - `differs branch|address ADDRESS`: the block or instruction at which a run left the record;
//! - `same COUNT`: a run matched all the events of the record.
#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

mod qemu;

use qemu::*;
use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::ptr::{null_mut, without_provenance_mut};
use std::sync::atomic::{AtomicI32, Ordering};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Idle,
    Recording,
    Comparing,
}

struct Tracer {
    state: State,
    record: Vec<u64>,
    position: usize,
    /// The block that ran last, whose end is the branch to the next.
    block: u64,
}

thread_local!(static TRACER: RefCell<Tracer> = const {
    RefCell::new(Tracer { state: State::Idle, record: Vec::new(), position: 0, block: 0 })
});

/// Sets the start of a block apart from the address of an access.
const BLOCK: u64 = 1 << 63;

impl Tracer {
    /// Takes in an event, for which the code at `cause` is responsible.
    fn see(&mut self, event: u64, cause: u64) {
        match self.state {
            State::Idle => {}
            State::Recording => self.record.push(event),
            State::Comparing => match self.record.get(self.position) {
                Some(&expected) if expected == event => self.position += 1,
                expected => {
                    let are_blocks = expected.is_none_or(|expected| expected & event & BLOCK != 0);
                    println!("differs {} {cause}", if are_blocks { "branch" } else { "address" });
                    self.state = State::Idle;
                }
            },
        }
    }
}

extern "C" fn on_block(_: c_uint, start: *mut c_void) {
    TRACER.with_borrow_mut(|tracer| {
        let start = start.addr() as u64;
        tracer.see(BLOCK | start, tracer.block);
        tracer.block = start;
    });
}

extern "C" fn on_access(_: c_uint, _: u32, address: u64, instruction: *mut c_void) {
    TRACER.with_borrow_mut(|tracer| tracer.see(address, instruction.addr() as u64));
}

// A marker that crosses a page is two blocks, so each of these may be called twice in a row.

extern "C" fn on_forget(_: c_uint, _: *mut c_void) {
    TRACER.with_borrow_mut(|tracer| tracer.record.clear());
}

extern "C" fn on_start(_: c_uint, _: *mut c_void) {
    TRACER.with_borrow_mut(|tracer| {
        tracer.state = if tracer.record.is_empty() { State::Recording } else { State::Comparing };
        tracer.position = 0;
    });
}

extern "C" fn on_stop(_: c_uint, _: *mut c_void) {
    TRACER.with_borrow_mut(|tracer| {
        // As an event, the end shows a run that stops early.
        tracer.see(BLOCK, tracer.block);
        if tracer.state == State::Comparing {
            println!("same {}", tracer.position);
        }
        tracer.state = State::Idle;
    });
}

unsafe extern "C" fn on_translation(_: u64, block: *mut Block) {
    // SAFETY: QEMU's handles are valid during this call, and a symbol is null or a C string.
    unsafe {
        let address = |instruction| qemu_plugin_insn_vaddr(instruction) as usize;
        let first = qemu_plugin_tb_get_insn(block, 0);
        let symbol = qemu_plugin_insn_symbol(first);
        let symbol = if symbol.is_null() { c"" } else { CStr::from_ptr(symbol) };
        let callback: OnBlock = match symbol.to_bytes() {
            b"trace_forget" => on_forget,
            b"trace_stop" => on_stop,
            b"trace_start" => {
                println!("origin {}", address(first));
                on_start
            }
            _ => {
                for index in 0..qemu_plugin_tb_n_insns(block) {
                    let instruction = qemu_plugin_tb_get_insn(block, index);
                    let data = without_provenance_mut(address(instruction));
                    qemu_plugin_register_vcpu_mem_cb(instruction, on_access, NO_REGS, MEM_RW, data);
                }
                on_block
            }
        };
        let data = without_provenance_mut(address(first));
        qemu_plugin_register_vcpu_tb_exec_cb(block, callback, NO_REGS, data);
    }
}

/// The version of QEMU's interface. QEMU 7 and 8 take only 1, and later ones 2 or more. The calls
/// that are used here are the same in both.
#[unsafe(no_mangle)]
static qemu_plugin_version: AtomicI32 = AtomicI32::new(1);

/// The loader runs this before QEMU reads the version.
#[used]
#[unsafe(link_section = ".init_array")]
static CHOOSE_VERSION: extern "C" fn() = {
    extern "C" fn choose() {
        // SAFETY: the name is a C string, and a null handle searches the whole process.
        if !unsafe { dlsym(null_mut(), c"qemu_plugin_scoreboard_new".as_ptr()) }.is_null() {
            qemu_plugin_version.store(2, Ordering::Relaxed);
        }
    }
    choose
};

#[unsafe(no_mangle)]
extern "C" fn qemu_plugin_install(
    id: u64,
    _: *const c_void,
    _: c_int,
    _: *const *const c_char,
) -> c_int {
    // SAFETY: `id` is the one that QEMU gave this plugin.
    unsafe { qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation) };
    0
}
