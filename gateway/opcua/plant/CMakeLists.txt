scits_library(plant-model SOURCES experiment.c history_range.c options.c signals.c LIBRARIES daq-common m)
scits_program(scits-plant
    SOURCES capacity.c history.c main.c oddities.c request_filter.c security.c sensors.c
    LIBRARIES daq-opcua plant-model)

if(BUILD_TESTING)
    scits_library(plant-harness SOURCES tests/harness.c LIBRARIES plant-model open62541::open62541 PkgConfig::cmocka)
    foreach(topic habits history history_range options security signals values)
        scits_test(plant-${topic} SOURCES tests/${topic}_test.c LIBRARIES plant-harness NEEDS scits-plant)
    endforeach()
endif()
