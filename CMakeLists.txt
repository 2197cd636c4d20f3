cmake_minimum_required(VERSION 3.21...3.31)
project(thwack DESCRIPTION "Gameplay collision for a game's own structs" LANGUAGES CXX)

# Not given to project(), which would make it the version of a game that has none.
set(PROJECT_VERSION 0.3.0)

option(THWACK_INSTALL "Give thwack install rules" ${PROJECT_IS_TOP_LEVEL})

add_library(thwack INTERFACE)
add_library(thwack::thwack ALIAS thwack)
target_include_directories(thwack INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_features(thwack INTERFACE cxx_std_20)

# thwack/scene.hpp, the one header that needs nlohmann/json.
add_library(thwack_scene INTERFACE)
add_library(thwack::scene ALIAS thwack_scene)
target_link_libraries(thwack_scene INTERFACE thwack)

# thwack, and the flags under which queries give the same bits everywhere: see docs/platforms.md.
add_library(thwack_deterministic INTERFACE)
add_library(thwack::deterministic ALIAS thwack_deterministic)
target_link_libraries(thwack_deterministic INTERFACE thwack)

include(cmake/thwack-usage.cmake)
include(cmake/dependencies.cmake)
thwack_set_deterministic_flags(thwack_deterministic)
thwack_link_dependencies()

if(THWACK_INSTALL)
    include(cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
    option(BUILD_TESTING "Build thwack's own programs" ON)
    if(BUILD_TESTING)
        enable_testing()
        include(cmake/programs.cmake)
    endif()
endif()
