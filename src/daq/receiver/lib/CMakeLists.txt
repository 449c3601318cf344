enable_language(ASM)
find_package(Threads REQUIRED)
pkg_check_modules(rx_needs REQUIRED IMPORTED_TARGET GLOBAL libbpf>=1.0 libxdp numa)
find_program(CLANG clang REQUIRED)

# -g for the BTF that describes the maps. Debian keeps asm/types.h in a folder that clang's BPF target does not search.
set(filter "${CMAKE_CURRENT_BINARY_DIR}/filter.bpf.o")
add_custom_command(OUTPUT "${filter}" DEPENDS filter.bpf.c filter.h
    COMMAND "${CLANG}" -target bpf -O2 -g -Wall -Wextra -Werror "-ffile-prefix-map=${PROJECT_SOURCE_DIR}=."
        -idirafter "/usr/include/${CMAKE_LIBRARY_ARCHITECTURE}" -c filter.bpf.c -o "${filter}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_source_files_properties(filter_object.S PROPERTIES OBJECT_DEPENDS "${filter}" COMPILE_DEFINITIONS "FILTER_OBJECT=\"${filter}\"")

# Not scits_library: whoever links this gets the public header alone.
add_library(scits_rx STATIC
    batch.c busy_poll.c checksum.c counters.c filter_loader.c filter_object.S irq.c latency.c memory.c packet.c placement.c
    receiver.c report.c settings.c socket_backend.c topology.c udp_socket.c worker.c xdp_backend.c xdp_queue.c)
target_include_directories(scits_rx PUBLIC include)
target_link_libraries(scits_rx PRIVATE PkgConfig::rx_needs Threads::Threads)
set_target_properties(scits_rx PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${SCITS_OUTPUT}/lib")
install(TARGETS scits_rx DESTINATION lib)
install(DIRECTORY include/scits DESTINATION include)

scits_program(scits-rx-example SOURCES example.c LIBRARIES scits_rx)

add_subdirectory(tests)
scits_program(scits-bench-checksum SOURCES bench/checksum_bench.c LIBRARIES scits_rx rx-wire)
scits_program(scits-bench-link SOURCES bench/link_bench.c LIBRARIES scits_rx rx-wire)
