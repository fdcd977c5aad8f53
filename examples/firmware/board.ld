/* An nRF51 with 2 KiB of its RAM. src/board.rs lays out the flash after the program. */
MEMORY {
    FLASH : ORIGIN = 0, LENGTH = 30K
    RAM : ORIGIN = 0x20000000, LENGTH = 2K
}

ENTRY(reset)

SECTIONS {
    /* All RAM is stack. Nothing is mapped below it, so an overflow faults. */
    .vectors : { LONG(ORIGIN(RAM) + LENGTH(RAM)) LONG(reset | 1) } > FLASH
    .text : { *(.text .text.*) } > FLASH
    .rodata : { *(.rodata .rodata.*) } > FLASH
    .data : { *(.data .data.* .bss .bss.*) } > RAM
    /DISCARD/ : { *(.ARM.exidx .ARM.exidx.* .ARM.extab.*) }
}

ASSERT(SIZEOF(.data) == 0, "nothing here sets up variables in static RAM")
