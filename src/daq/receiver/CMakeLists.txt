add_subdirectory(lib)
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/tristan/CMakeLists.txt")
    add_subdirectory(tristan)
endif()
