# Defines the target open62541::open62541: the system's 1.4 if there is one, else Debian 13's from the cache.
add_library(open62541::open62541 INTERFACE IMPORTED GLOBAL)

pkg_check_modules(open62541 QUIET open62541>=1.4)
if(open62541_FOUND AND open62541_VERSION VERSION_LESS 1.5)
    # Not pkg-config's own flags: Debian's hold "-l" before a full path, which no linker takes.
    find_library(open62541_LIBRARY open62541 HINTS "${open62541_LIBDIR}" REQUIRED)
    target_include_directories(open62541::open62541 INTERFACE ${open62541_INCLUDE_DIRS})
    target_link_libraries(open62541::open62541 INTERFACE "${open62541_LIBRARY}")
    return()
endif()

execute_process(COMMAND "${PROJECT_SOURCE_DIR}/deploy/native" --open62541
    OUTPUT_VARIABLE prefix OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
# A folder of our own, so that an installed copy never stands in for another program's.
set(private_libraries "${SCITS_OUTPUT}/lib/scits")
file(COPY "${prefix}/lib/" DESTINATION "${private_libraries}")
install(DIRECTORY "${private_libraries}" DESTINATION lib)
target_include_directories(open62541::open62541 INTERFACE "${prefix}/include")
target_link_libraries(open62541::open62541 INTERFACE "${private_libraries}/libopen62541.so.1.4")
# The loader uses an RPATH, but not the newer RUNPATH, for the mbedTLS that open62541 needs in turn.
target_link_options(open62541::open62541 INTERFACE LINKER:--disable-new-dtags "LINKER:-rpath-link,${private_libraries}")
