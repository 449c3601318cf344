add_library(scits_rx INTERFACE)
target_include_directories(scits_rx INTERFACE include)
