# The benchmark uses these too.
scits_library(rx-wire SOURCES frames.c veth.c)
target_compile_definitions(rx-wire PRIVATE "VETH_SCRIPT=\"${PROJECT_SOURCE_DIR}/tests/lib/veth.sh\"")
if(NOT BUILD_TESTING)
    return()
endif()

scits_library(rx-rig SOURCES rig.c LIBRARIES rx-wire scits_rx PkgConfig::cmocka PkgConfig::rx_needs)
foreach(topic backends latency packet placement sockets xdp)
    scits_test(rx-${topic} SOURCES ${topic}_test.c LIBRARIES rx-rig NEEDS scits-rx-example)
endforeach()
scits_test(rx-checksum SOURCES checksum_check.c LIBRARIES rx-rig)

# build_with(PROGRAM COMPILER FLAGS... SOURCES FILE...), for what the project's compiler cannot build.
function(build_with program)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES")
    add_custom_command(OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${program}"
        DEPENDS ${arg_SOURCES} frames.h ../checksum.h ../filter.h ../packet.h ../include/scits/receiver.h
        COMMAND ${arg_UNPARSED_ARGUMENTS} -std=c17 -D_GNU_SOURCE -O2 -g -Wall -Werror -I../include ${arg_SOURCES}
            -o "${CMAKE_CURRENT_BINARY_DIR}/${program}"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    add_custom_target(build-${program} ALL DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/${program}")
endfunction()

build_with(rx-fuzz "${CLANG}" -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
    SOURCES packet_fuzz.c frames.c ../packet.c ../checksum.c)
add_test(NAME rx-fuzz COMMAND "${CMAKE_CURRENT_BINARY_DIR}/rx-fuzz" -seed=1 -max_total_time=10 -max_len=600 -len_control=0)
# Never built: it tells clang-tidy how the file is compiled.
add_library(rx-fuzz-flags OBJECT EXCLUDE_FROM_ALL packet_fuzz.c)
target_link_libraries(rx-fuzz-flags PRIVATE scits_rx)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    build_with(rx-checksum-neon aarch64-linux-gnu-gcc -static SOURCES checksum_check.c frames.c ../checksum.c)
    add_test(NAME rx-checksum-neon COMMAND qemu-aarch64 "${CMAKE_CURRENT_BINARY_DIR}/rx-checksum-neon" NEON)
endif()
