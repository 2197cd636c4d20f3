# A game that finds an installed thwack.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)

find_package(thwack 9 CONFIG QUIET)
if(thwack_FOUND)
    message(FATAL_ERROR "thwack claimed a version that it does not have")
endif()

find_package(thwack 0.1 CONFIG REQUIRED)
add_executable(game ../game.cpp)
target_link_libraries(game PRIVATE thwack::deterministic)

if(WITH_EDITOR)
    find_package(thwack 0.1 CONFIG REQUIRED COMPONENTS scene)
    add_executable(editor ../editor.cpp)
    target_link_libraries(editor PRIVATE thwack::scene)
endif()
