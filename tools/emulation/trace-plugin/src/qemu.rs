//! The part of QEMU's plugin interface that is used here. QEMU's executable exports it.

use std::ffi::{c_char, c_int, c_uint, c_void};

/// A straight run of guest instructions that is being translated.
pub type Block = c_void;
pub type Instruction = c_void;

pub type OnTranslation = unsafe extern "C" fn(id: u64, block: *mut Block);
pub type OnBlock = extern "C" fn(cpu: c_uint, data: *mut c_void);
pub type OnAccess = extern "C" fn(cpu: c_uint, kind: u32, address: u64, data: *mut c_void);

/// The callback reads no guest register.
pub const NO_REGS: c_int = 0;
/// The callback is for loads and stores.
pub const MEM_RW: c_int = 3;

unsafe extern "C" {
    /// The C library's, to ask which functions this QEMU has.
    pub fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void;

    pub fn qemu_plugin_tb_n_insns(block: *const Block) -> usize;
    pub fn qemu_plugin_tb_get_insn(block: *const Block, index: usize) -> *mut Instruction;
    pub fn qemu_plugin_insn_vaddr(instruction: *const Instruction) -> u64;
    pub fn qemu_plugin_insn_symbol(instruction: *const Instruction) -> *const c_char;

    pub fn qemu_plugin_register_vcpu_tb_trans_cb(id: u64, callback: OnTranslation);
    pub fn qemu_plugin_register_vcpu_tb_exec_cb(
        block: *mut Block,
        callback: OnBlock,
        registers: c_int,
        data: *mut c_void,
    );
    pub fn qemu_plugin_register_vcpu_mem_cb(
        instruction: *mut Instruction,
        callback: OnAccess,
        registers: c_int,
        accesses: c_int,
        data: *mut c_void,
    );
}
