# A game that builds thwack from source: from the folder THWACK_FOLDER, or from the git URL THWACK_URL.
# It has a glm of its own under the name GLM_TARGET, made before thwack is added, or after if GLM_LAST is set.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)

function(add_own_glm)
    add_library(${GLM_TARGET} INTERFACE IMPORTED)
    target_compile_definitions(${GLM_TARGET} INTERFACE FROM_OWN_GLM)
endfunction()

# The game's variables and directory properties, each as `name=value`.
function(list_settings result)
    get_cmake_property(names VARIABLES)
    list(FILTER names INCLUDE REGEX "^(CMAKE|CPACK|BUILD|PROJECT|GLM)_")
    list(FILTER names EXCLUDE REGEX "^CMAKE_(CURRENT|MATCH|PARENT)_")
    foreach(name IN LISTS names)
        list(APPEND settings "${name}=${${name}}")
    endforeach()
    foreach(name COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_OPTIONS)
        get_directory_property(value ${name})
        list(APPEND settings "${name}=${value}")
    endforeach()
    set(${result} "${settings}" PARENT_SCOPE)
endfunction()

include(FetchContent)
set(BUILD_TESTING ON)
if(GLM_TARGET AND NOT GLM_LAST)
    add_own_glm()
endif()

list_settings(before)
if(THWACK_URL)
    FetchContent_Declare(thwack GIT_REPOSITORY ${THWACK_URL} GIT_TAG main)
    FetchContent_MakeAvailable(thwack)
else()
    add_subdirectory(${THWACK_FOLDER} thwack)
endif()
list_settings(after)

list(REMOVE_ITEM after ${before} "")
get_directory_property(programs DIRECTORY ${thwack_SOURCE_DIR} SUBDIRECTORIES)
if(after OR programs)
    message(FATAL_ERROR "thwack changed the game's build: ${after} ${programs}")
endif()

if(GLM_LAST)
    add_own_glm()
endif()

add_executable(game ../game.cpp)
target_link_libraries(game PRIVATE thwack::thwack)
target_compile_definitions(game PRIVATE $<$<BOOL:${GLM_TARGET}>:HAS_OWN_GLM>)

if(WITH_EDITOR)
    add_executable(editor ../editor.cpp)
    target_link_libraries(editor PRIVATE thwack::scene)
endif()
