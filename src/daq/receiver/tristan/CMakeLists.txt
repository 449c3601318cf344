pkg_check_modules(tristan_needs REQUIRED IMPORTED_TARGET GLOBAL jansson)
scits_library(tristan-format SOURCES format.c LIBRARIES daq-common)
scits_library(tristan
    SOURCES capacity.c chore.c commands.c control.c description.c ending.c figures.c files.c histogram.c histogram_files.c
        histogram_fill.c interface.c latency.c losses.c merge.c monitor.c options.c output.c pipeline.c preflight.c raw_writer.c
        report.c run.c sequence.c snapshots.c spectrum.c
    LIBRARIES daq-opcua scits_rx tristan-format PkgConfig::tristan_needs)
scits_program(scits-receiver SOURCES check_host.c main.c LIBRARIES host-check tristan)

foreach(topic commands histogram latency options raw sequence)
    scits_test(tristan-${topic} SOURCES tests/${topic}_test.c LIBRARIES tristan)
endforeach()
scits_program(scits-bench-histogram SOURCES tests/histogram_bench.c LIBRARIES tristan)

# libFuzzer needs clang, whichever compiler builds the rest.
function(tristan_fuzzer topic)
    set(program "${CMAKE_CURRENT_BINARY_DIR}/tristan-fuzz-${topic}")
    file(GLOB headers *.h ../../common/*.h ../lib/include/scits/*.h)
    add_custom_command(OUTPUT "${program}" DEPENDS tests/${topic}_fuzz.c ${ARGN} ${headers}
        COMMAND "${CLANG}" -std=c17 -D_GNU_SOURCE "-DSCITS_VERSION=\\\"\\\"" -O1 -g -fsanitize=fuzzer,address,undefined
            -fno-sanitize-recover=all -I. -I../../common -I../lib/include tests/${topic}_fuzz.c ${ARGN} -o "${program}"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    add_custom_target(build-tristan-fuzz-${topic} ALL DEPENDS "${program}")
    add_test(NAME tristan-fuzz-${topic} COMMAND "${program}" -seed=1 -max_total_time=8 -max_len=2000 -len_control=10)
    # Never built: it tells clang-tidy how the file is compiled.
    add_library(tristan-fuzz-${topic}-flags OBJECT EXCLUDE_FROM_ALL tests/${topic}_fuzz.c)
    target_link_libraries(tristan-fuzz-${topic}-flags PRIVATE tristan)
endfunction()

if(BUILD_TESTING)
    tristan_fuzzer(commands commands.c)
    tristan_fuzzer(payloads format.c histogram.c histogram_fill.c pipeline.c sequence.c
        ../../common/arguments.c ../../common/problem.c)
endif()
