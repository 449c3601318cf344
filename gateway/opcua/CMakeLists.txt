add_subdirectory(plant)
add_subdirectory(client)
