/* Code is in L1, above the runtime's part. Constants, globals and stack are in local memory. */
ENTRY(km_start)
PROVIDE(abort = km_abort);
PROVIDE(__assert_fail = km_abort);
PROVIDE(__cxa_pure_virtual = km_abort);
PROVIDE(_ZNSt3__122__libcpp_verbose_abortEPKcz = km_abort);
SECTIONS {
    /DISCARD/ : { *(.eh_frame .fini_array .comment .note.*) }
    .text km_code_base : {
        *(.text .text.*) INPUT_SECTION_FLAGS(SHF_EXECINSTR) *.o(*)
        *(.km_strings .km_strings.*)
        . = ALIGN(4);
    }
    .data km_local_base : {
        *(.rodata .rodata.* .srodata .srodata.* .data .data.* .sdata .sdata.* .got)
        . = ALIGN(4);
        __init_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        __init_array_end = .;
    }
    .bss (NOLOAD) : { *(.sbss .sbss.* .bss .bss.* COMMON) }
    /* What the kernel put in sections of its own. */
    .own : { INPUT_SECTION_FLAGS(SHF_ALLOC & !SHF_TLS) *.o(*) }
}
