/* One image in the cluster's local memory. What is writable starts on a cache line of its own. */
ENTRY(kmx_start)
SECTIONS {
    .text 0x08000000 : { *(.text .text.*) . = ALIGN(4); }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.* .data.rel.ro .data.rel.ro.*) }
    .data : ALIGN(64) { LONG(0) *(.data .data.* .sdata .sdata.* .got) }
    .bss (NOLOAD) : { *(.sbss .sbss.* .bss .bss.* COMMON) }
    /DISCARD/ : { *(.eh_frame .comment .note.*) }
}
