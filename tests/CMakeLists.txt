option(THWACK_SOAK "Run only the property tests, at full length" OFF)

thwack_provide(Catch2 Catch2::Catch2 https://github.com/catchorg/Catch2.git v3.7.1)
find_package(Threads REQUIRED)
if(catch2_SOURCE_DIR)
    # An installed Catch2 puts its own scripts on the module path, and a fetched one does not.
    list(APPEND CMAKE_MODULE_PATH "${catch2_SOURCE_DIR}/extras")
endif()
include(Catch)

add_library(test_main OBJECT main.cpp)
target_include_directories(test_main PUBLIC .)
target_link_libraries(test_main PUBLIC Catch2::Catch2 Threads::Threads)
if(Catch2_VERSION MATCHES "^2")
    # Optimising the runner would take longer than all that it saves.
    thwack_unoptimised(test_main)
    # Catch2 2 would otherwise pass when a name matches no case.
    set(catch_arguments EXTRA_ARGS --warn NoTests)
else()
    target_link_libraries(test_main PUBLIC Catch2::Catch2WithMain)
endif()

# Gives CTest each case of a suite as `suite.name`. Further arguments go to catch_discover_tests.
function(thwack_list_cases suite)
    catch_discover_tests(test_${suite} TEST_PREFIX ${suite}. WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
                         ${catch_arguments} ${ARGN})
endfunction()

# One program for each folder, compiled as one unit. A file that may change the whole program has its own:
# those in guarantees/, and any that configures thwack or glm with a macro.
add_custom_target(suites)
thwack_glob(sources */*_test.cpp)
foreach(source IN LISTS sources)
    string(REGEX MATCH "([^/]+)/([^/]+)_test[.]cpp$" _ "${source}")
    set(suite ${CMAKE_MATCH_1})
    set(topic ${CMAKE_MATCH_2})
    file(STRINGS "${source}" settings REGEX "^#define (THWACK|GLM)_")
    if(settings OR suite STREQUAL "guarantees")
        string(APPEND suite _${topic})
    endif()

    if(NOT TARGET test_${suite})
        thwack_program(test_${suite})
        add_dependencies(suites test_${suite})
        target_link_libraries(test_${suite} PRIVATE test_main thwack::deterministic)
        set_target_properties(test_${suite} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
        if(NOT THWACK_SOAK)
            thwack_list_cases(${suite})
        endif()
    endif()
    target_sources(test_${suite} PRIVATE "${source}")

    file(STRINGS "${source}" properties REGEX "\\[property\\]")
    if(THWACK_SOAK AND properties AND NOT suite IN_LIST soaked)
        list(APPEND soaked ${suite})
        thwack_list_cases(${suite} TEST_SPEC [property] PROPERTIES ENVIRONMENT THWACK_SOAK=1)
    endif()
endforeach()

if(NOT THWACK_SOAK)
    # `./run test spec` is meant to be quick, and nearly all of its time goes on compiling.
    thwack_unoptimised(test_spec)

    thwack_program(same_bits platform/same_bits.cpp)
    target_include_directories(same_bits PRIVATE .)
    target_link_libraries(same_bits PRIVATE thwack::deterministic)
    thwack_unoptimised(same_bits) # The matrix builds it optimised.
    thwack_test(same_bits same_bits)
endif()

# The scene tests read numbers in two locales that few systems have installed, so they are built where they can be.
find_program(LOCALEDEF localedef)
if(LOCALEDEF AND EXISTS /usr/share/i18n/locales/ps_AF AND NOT CMAKE_CROSSCOMPILING)
    set(locales "${CMAKE_CURRENT_BINARY_DIR}/locales")
    file(MAKE_DIRECTORY "${locales}")
    foreach(name de_DE ps_AF)
        if(NOT EXISTS "${locales}/${name}.UTF-8")
            execute_process(COMMAND "${LOCALEDEF}" -i ${name} -f UTF-8 "${locales}/${name}.UTF-8")
        endif()
    endforeach()
    target_compile_definitions(test_scene PRIVATE THWACK_LOCALES="${locales}")
endif()

if(TARGET field_tool AND UNIX)
    file(GLOB_RECURSE scripts CONFIGURE_DEPENDS *_cli.sh)
    foreach(script IN LISTS scripts)
        cmake_path(GET script STEM name)
        thwack_test(${name} bash "${script}" $<TARGET_FILE:field_tool>)
    endforeach()
endif()

if(NOT MSVC AND NOT THWACK_SOAK)
    if(APPLE AND IS_DIRECTORY "${CMAKE_OSX_SYSROOT}")
        set(sysroot "${CMAKE_OSX_SYSROOT}")
    elseif(APPLE) # From CMake 4.0, that is empty by default.
        execute_process(COMMAND xcrun --show-sdk-path OUTPUT_VARIABLE sysroot OUTPUT_STRIP_TRAILING_WHITESPACE)
    endif()
    thwack_glob(sources compile_errors/*.cpp)
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        thwack_test(compile_errors.${name} "${CMAKE_COMMAND}" "-DSOURCE=${source}" "-DCOMPILER=${CMAKE_CXX_COMPILER}"
                    "-DINCLUDES=$<JOIN:$<TARGET_PROPERTY:thwack,INTERFACE_INCLUDE_DIRECTORIES>,|>"
                    "-DSYSROOT=${sysroot}" -P "${PROJECT_SOURCE_DIR}/cmake/expect-errors.cmake")
    endforeach()
endif()

# The released code checks the interface, so optimising it would only cost time.
function(thwack_released name output)
    thwack_program(released_${name} released/${name}.cpp)
    thwack_unoptimised(released_${name})
    thwack_test(released.${name} released_${name})
    set_tests_properties(released.${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${output}\n$")
endfunction()

if(NOT THWACK_SOAK)
    thwack_released(three_specs "the blade hits\nthe bullet hits at t = 0.5\n61 rocks of 110 fit")
    thwack_released(first_hits "enemy 7 is cut after 0.65 s\nrock 0 wears down to radius 57.13")
    thwack_unoptimised(test_released_manual)
    find_package(EnTT CONFIG QUIET)
    if(TARGET EnTT::EnTT)
        target_link_libraries(test_released_manual PRIVATE EnTT::EnTT)
    endif()
endif()
