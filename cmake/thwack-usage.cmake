# What thwack's targets ask of a game's build. The source tree and the installed package both use this file,
# because the answers depend on the game's targets and compiler.

set_property(GLOBAL PROPERTY thwack_glm_targets glm::glm-header-only glm::glm glm)
set_property(GLOBAL PROPERTY thwack_nlohmann_json_targets nlohmann_json::nlohmann_json nlohmann_json)
set_property(GLOBAL PROPERTY thwack_glm_header glm/glm.hpp)
set_property(GLOBAL PROPERTY thwack_nlohmann_json_header nlohmann/json.hpp)

# Links `target` to the game's own target for `package`, under whichever name it has. Sets `linked`.
function(thwack_link_existing target package)
    get_property(names GLOBAL PROPERTY thwack_${package}_targets)
    foreach(name IN LISTS names)
        if(TARGET ${name})
            target_link_libraries(${target} INTERFACE $<BUILD_INTERFACE:${name}>)
            set(linked TRUE PARENT_SCOPE)
            return()
        endif()
    endforeach()
    set(linked FALSE PARENT_SCOPE)
endfunction()

# Links `target` to the game's own `package`, or else an installed one, or else its bare headers. Sets `linked`.
function(thwack_link_available target package)
    thwack_link_existing(${target} ${package})
    if(NOT linked)
        find_package(${package} CONFIG QUIET)
        thwack_link_existing(${target} ${package})
    endif()
    if(NOT linked)
        get_property(header GLOBAL PROPERTY thwack_${package}_header)
        find_path(THWACK_${package}_INCLUDE_DIR ${header} DOC "The folder that holds ${header}")
        if(THWACK_${package}_INCLUDE_DIR)
            target_include_directories(${target} SYSTEM INTERFACE "$<BUILD_INTERFACE:${THWACK_${package}_INCLUDE_DIR}>")
            set(linked TRUE)
        endif()
    endif()
    set(linked ${linked} PARENT_SCOPE)
endfunction()

# No fused multiply-add, no fast-math, and no x87 registers, whose extra precision changes the rounding.
function(thwack_set_deterministic_flags target)
    if(MSVC AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
        # From version 20, clang-cl warns that -ffp-contract overrides /fp:precise.
        set(flags /clang:-fno-fast-math /clang:-ffp-contract=off)
    elseif(MSVC)
        set(flags /fp:precise)
    else()
        set(flags -fno-fast-math -ffp-contract=off)
        if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
            list(APPEND flags -fno-tree-slp-vectorize) # That pass fuses, whatever -ffp-contract says.
        endif()
        if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(i.86|x86|x86_64|AMD64)$" AND NOT EMSCRIPTEN)
            list(APPEND flags -msse2 -mfpmath=sse)
        endif()
        if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(arm|aarch)"
           AND CMAKE_CXX_COMPILER_ID MATCHES "Clang")
            list(APPEND flags -fno-vectorize -fno-slp-vectorize) # ARMv7's NEON flushes denormals to zero.
        endif()
    endif()
    target_compile_options(${target} INTERFACE "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:${flags}>>")
endfunction()
