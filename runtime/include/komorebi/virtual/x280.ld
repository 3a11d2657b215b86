/* One image in the cluster's local memory. What is writable starts on a cache line of its own. */
ENTRY(kmx_start)
SECTIONS {
    /DISCARD/ : { *(.eh_frame .comment .note.*) }
    .text km_image_base : { *(.text .text.*) INPUT_SECTION_FLAGS(SHF_EXECINSTR) *.o(*) . = ALIGN(4); }
    .rodata : {
        *(.rodata .rodata.* .srodata .srodata.* .data.rel.ro .data.rel.ro.*)
        INPUT_SECTION_FLAGS(SHF_ALLOC & !SHF_WRITE) *.o(*)
    }
    .data : ALIGN(64) { LONG(0) *(.data .data.* .sdata .sdata.* .got) }
    .bss (NOLOAD) : { *(.sbss .sbss.* .bss .bss.* COMMON) }
}
