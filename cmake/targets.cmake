# The three kinds of target. Each takes (NAME SOURCES FILE... [LIBRARIES TARGET...]).
if(BUILD_TESTING)
    pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET GLOBAL cmocka)
endif()

# Code that a program shares with its tests. Whoever links it can include the headers of its folder.
function(scits_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_library(${name} STATIC ${arg_SOURCES})
    target_include_directories(${name} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
    target_link_libraries(${name} PUBLIC ${arg_LIBRARIES})
endfunction()

# A program in bin/. It finds its libraries in ../lib/scits, so the two folders can be moved together.
function(scits_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
    set_target_properties(${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "${SCITS_OUTPUT}/bin" BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../lib/scits")
    if(NOT name MATCHES "bench|example")
        install(TARGETS ${name} DESTINATION bin)
    endif()
endfunction()

# A cmocka program that ctest runs. It gets the programs' folder in $SCITS_BIN; NEEDS names those that it starts.
function(scits_test name)
    if(NOT BUILD_TESTING)
        return()
    endif()
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;NEEDS")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE PkgConfig::cmocka ${arg_LIBRARIES})
    if(arg_NEEDS)
        add_dependencies(${name} ${arg_NEEDS})
    endif()
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "SCITS_BIN=${SCITS_OUTPUT}/bin")
endfunction()
