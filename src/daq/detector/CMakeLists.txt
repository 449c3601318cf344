scits_program(scits-detector SOURCES expected.c link.c main.c options.c tile.c LIBRARIES tristan-format m)
