/* The micro:bit's addresses, which the emulated Cortex-M4 also has. `start` and `ram` come from --defsym. */
MEMORY {
    FLASH : ORIGIN = 0, LENGTH = 256K
    RAM : ORIGIN = 0x20000000, LENGTH = ram
}

/* All RAM is stack. Nothing is mapped below it, so an overflow faults. */
stack_bottom = ORIGIN(RAM);
ENTRY(start)

SECTIONS {
    .vectors : { LONG(ORIGIN(RAM) + LENGTH(RAM)) LONG(start | 1) LONG(fault | 1) LONG(fault | 1) } > FLASH
    .text : { *(.text .text.*) } > FLASH
    .rodata : { *(.rodata .rodata.*) } > FLASH
    .data : { *(.data .data.* .bss .bss.*) } > RAM
    /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab.*) }
}

ASSERT(SIZEOF(.data) == 0, "no cipher may keep a variable in static RAM")
