pkg_check_modules(builder_needs REQUIRED IMPORTED_TARGET GLOBAL libfabric>=1.11 jansson)

scits_library(builder
    SOURCES builder_unit.c config.c event_file.c fabric.c generator.c greeting.c monitor.c node.c options.c peers.c
        readout_unit.c report.c roster.c
    LIBRARIES daq-opcua PkgConfig::builder_needs m)
scits_program(scits-builder SOURCES main.c LIBRARIES builder)
scits_program(scits-bench-stream SOURCES tests/stream_bench.c LIBRARIES builder)

foreach(topic building config roster)
    scits_test(builder-${topic} SOURCES tests/${topic}_test.c LIBRARIES builder)
endforeach()
scits_test(builder-runs SOURCES tests/cluster.c tests/ledger.c tests/runs_test.c LIBRARIES builder NEEDS scits-builder)
