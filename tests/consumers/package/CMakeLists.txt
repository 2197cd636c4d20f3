# A game that finds an installed thwack.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)

foreach(other 0.1 0.2 0.4 1.0)
    find_package(thwack ${other} CONFIG QUIET)
    if(thwack_FOUND OR NOT thwack_CONSIDERED_VERSIONS)
        message(FATAL_ERROR "A request for ${other} should see the package, and be refused")
    endif()
endforeach()

find_package(thwack 0.3 CONFIG REQUIRED)
add_executable(game ../game.cpp)
target_compile_definitions(game PRIVATE PACKAGE_MAJOR=${thwack_VERSION_MAJOR} PACKAGE_MINOR=${thwack_VERSION_MINOR}
                                        PACKAGE_PATCH=${thwack_VERSION_PATCH})
target_link_libraries(game PRIVATE thwack::deterministic)

if(WITH_EDITOR)
    find_package(thwack 0.3 CONFIG REQUIRED COMPONENTS scene)
    add_executable(editor ../editor.cpp)
    target_link_libraries(editor PRIVATE thwack::scene)
endif()
