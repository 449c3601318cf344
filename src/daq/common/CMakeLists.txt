find_package(Threads REQUIRED)

set(properties "${PROJECT_SOURCE_DIR}/Directory.Build.props")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${properties}")
file(STRINGS "${properties}" version REGEX "<Version>")
string(REGEX REPLACE ".*<Version>(.*)</Version>.*" "\\1" version "${version}")

scits_library(daq-common SOURCES arguments.c listener.c problem.c stop_signals.c)
target_compile_definitions(daq-common PRIVATE SCITS_VERSION="${version}")
scits_library(daq-opcua SOURCES counters.c opcua_display.c opcua_server.c LIBRARIES daq-common open62541::open62541 Threads::Threads)

scits_test(daq-arguments SOURCES tests/arguments_test.c LIBRARIES daq-common)
scits_test(daq-counters SOURCES tests/counters_test.c LIBRARIES daq-opcua)
