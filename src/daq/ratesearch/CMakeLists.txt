find_package(Threads REQUIRED)

scits_library(rate-search SOURCES message.c options.c receiving.c search.c sending.c traffic.c
    LIBRARIES daq-common scits_rx Threads::Threads)
scits_program(scits-rate-search SOURCES main.c LIBRARIES rate-search)

scits_test(rate-search-bisection SOURCES tests/search_test.c LIBRARIES rate-search)
