scits_library(tristan-format SOURCES format.c LIBRARIES daq-common)
scits_library(tristan
    SOURCES capacity.c commands.c control.c figures.c histogram.c latency.c monitor.c options.c output.c pipeline.c raw_writer.c
        report.c run.c sequence.c
    LIBRARIES daq-opcua scits_rx tristan-format)
scits_program(scits-receiver SOURCES main.c LIBRARIES tristan)

foreach(topic commands figures histogram options raw)
    scits_test(tristan-${topic} SOURCES tests/${topic}_test.c LIBRARIES tristan)
endforeach()
