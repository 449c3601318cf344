find_package(Threads REQUIRED)

scits_library(opcua-client
    SOURCES arrays.c connection.c inbox.c requests.c responses.c services.c session.c text.c undecoded.c values.c wire.c
    LIBRARIES open62541::open62541 Threads::Threads m)
scits_program(scits-opcua SOURCES main.c LIBRARIES opcua-client)

# What needs a server is tested through the gateway, in tests/SciTS.OpcUa.Tests.
foreach(topic program values wire)
    scits_test(opcua-${topic} SOURCES tests/${topic}_test.c LIBRARIES opcua-client NEEDS scits-opcua)
endforeach()
