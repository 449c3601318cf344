/* Embeds the compiled eBPF program, so that a receiver is one file. */
    .section .rodata
    .balign 8
    .global rx_filter_object, rx_filter_object_end
    .hidden rx_filter_object, rx_filter_object_end
rx_filter_object:
    .incbin FILTER_OBJECT
rx_filter_object_end:

    .section .note.GNU-stack, "", %progbits
