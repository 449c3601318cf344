# The two ends of the protocol, which need no socket.
set(protocol buffer.c bundle.c fragment.c message.c pages.c requester.c)
scits_library(readout
    SOURCES ${protocol} endpoint.c figures.c folder.c loops.c monitor.c options.c page.c sweep.c
    LIBRARIES daq-opcua m)
# GCC vectorizes its loop, which every byte passes through, only at this level.
set_source_files_properties(fragment.c PROPERTIES COMPILE_OPTIONS -O3)
scits_program(scits-readout SOURCES main.c LIBRARIES readout)
if(NOT BUILD_TESTING)
    return()
endif()

foreach(topic buffer figures options requester)
    scits_test(readout-${topic} SOURCES tests/${topic}_test.c LIBRARIES readout)
endforeach()
scits_test(readout-program SOURCES tests/program_test.c tests/child.c LIBRARIES readout NEEDS scits-readout)
scits_test(readout-loss SOURCES tests/loss_test.c tests/child.c LIBRARIES daq-common rx-wire NEEDS scits-readout)

# libFuzzer needs clang, whichever compiler builds the rest.
set(fuzzer "${CMAKE_CURRENT_BINARY_DIR}/readout-fuzz")
set(fuzzed tests/messages_fuzz.c ${protocol} ../common/problem.c)
file(GLOB headers *.h tests/*.h ../common/*.h)
add_custom_command(OUTPUT "${fuzzer}" DEPENDS ${fuzzed} ${headers}
    COMMAND "${CLANG}" -std=c17 -D_GNU_SOURCE -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
        -fno-sanitize-coverage=trace-cmp -I. -I../common ${fuzzed} -o "${fuzzer}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
add_custom_target(build-readout-fuzz ALL DEPENDS "${fuzzer}")
add_test(NAME readout-fuzz COMMAND "${fuzzer}" -seed=1 -max_total_time=3 -max_len=200 -len_control=0)
# Never built: it tells clang-tidy how the file is compiled.
add_library(readout-fuzz-flags OBJECT EXCLUDE_FROM_ALL tests/messages_fuzz.c)
target_link_libraries(readout-fuzz-flags PRIVATE readout)
