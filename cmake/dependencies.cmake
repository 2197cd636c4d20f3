# Finds what thwack needs, and downloads a pinned version of what is missing.

# Gives `target` the headers of a pinned release. The release's own CMake is not run, so it sets no options.
function(thwack_fetch_headers target name repository tag headers)
    message(STATUS "thwack: ${name} is not installed; fetching ${tag} from ${repository}")
    include(FetchContent)
    FetchContent_Declare(thwack_${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW TRUE SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(thwack_${name})
    target_include_directories(${target} SYSTEM INTERFACE "$<BUILD_INTERFACE:${thwack_${name}_SOURCE_DIR}/${headers}>")
endfunction()

function(thwack_provide_glm)
    thwack_link_available(thwack glm)
    if(NOT linked)
        thwack_fetch_headers(thwack glm https://github.com/g-truc/glm.git 1.0.1 .)
    endif()
endfunction()

# A game may make its glm and json targets after it adds thwack, so the search for a missing one waits until the
# game's CMakeLists.txt has ended. json is never fetched for a game, which may have no use for it.
function(thwack_link_dependencies)
    if(PROJECT_IS_TOP_LEVEL)
        thwack_provide_glm()
        return()
    endif()
    thwack_link_existing(thwack glm)
    if(NOT linked)
        cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL thwack_provide_glm)
    endif()
    thwack_link_existing(thwack_scene nlohmann_json)
    if(NOT linked)
        cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL thwack_link_available thwack_scene nlohmann_json)
    endif()
endfunction()

# The rest serve thwack's own programs.

function(thwack_provide_json)
    thwack_link_available(thwack_scene nlohmann_json)
    if(NOT linked)
        thwack_fetch_headers(thwack_scene json https://github.com/nlohmann/json.git v3.11.3 single_include)
    endif()
endfunction()

# Defines `target`, from the installed package `name` or else from a pinned release built with the tree.
macro(thwack_provide name target repository tag)
    find_package(${name} CONFIG QUIET)
    if(NOT TARGET ${target})
        message(STATUS "thwack: ${name} is not installed; fetching ${tag} from ${repository}")
        include(FetchContent)
        FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW TRUE)
        FetchContent_MakeAvailable(${name})
    endif()
endmacro()
