scits_library(host-check
    SOURCES check.c cpu_checks.c files.c finding.c host.c memory_checks.c nic.c nic_checks.c LIBRARIES daq-common scits_rx)
# It asks the packet library's own code where a run's workers would go.
add_library(rx-internals INTERFACE)
target_include_directories(rx-internals INTERFACE ../receiver/lib)
target_link_libraries(host-check PRIVATE rx-internals)

foreach(topic check interrupts)
    scits_test(host-${topic}-trees SOURCES tests/${topic}_test.c tests/tree.c LIBRARIES host-check rx-internals)
endforeach()
