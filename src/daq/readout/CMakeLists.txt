# The two ends of the protocol, which need no socket.
set(protocol buffer.c bundle.c fragment.c message.c pages.c requester.c)
scits_library(readout SOURCES ${protocol} endpoint.c figures.c loops.c monitor.c options.c page.c sweep.c LIBRARIES daq-opcua m)
scits_program(scits-readout SOURCES main.c LIBRARIES readout)
