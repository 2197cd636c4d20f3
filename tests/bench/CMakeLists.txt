set(THWACK_EMBREE4_PREFIX "" CACHE PATH "Where Embree 4 is installed, to race it beside Embree 3")

find_package(benchmark CONFIG REQUIRED)
find_package(embree 3 CONFIG REQUIRED)
find_package(Bullet MODULE REQUIRED)
find_package(fcl CONFIG REQUIRED)

# Both versions' packages define the target `embree`, so the newer is imported by hand.
add_library(embree3 INTERFACE IMPORTED)
target_link_libraries(embree3 INTERFACE embree)
set(embree_versions 3)
if(THWACK_EMBREE4_PREFIX)
    add_library(embree4 SHARED IMPORTED)
    set_target_properties(embree4 PROPERTIES
        IMPORTED_LOCATION "${THWACK_EMBREE4_PREFIX}/lib/libembree4${CMAKE_SHARED_LIBRARY_SUFFIX}"
        INTERFACE_INCLUDE_DIRECTORIES "${THWACK_EMBREE4_PREFIX}/include")
    list(APPEND embree_versions 4)
    # It may need a newer C++ runtime than the system's, and a process has only the one that it starts with.
    list(APPEND CMAKE_BUILD_RPATH "${THWACK_EMBREE4_PREFIX}/lib")
endif()

thwack_glob(row_sources *_bench.cpp)
find_package(EnTT CONFIG QUIET)
if(TARGET EnTT::EnTT)
    link_libraries(EnTT::EnTT)
else()
    list(FILTER row_sources EXCLUDE REGEX "entt_bench[.]cpp$")
endif()

# A library that is compiled with the warnings and flags of `program`.
function(thwack_bench_part program name type)
    add_library(${name} ${type} ${ARGN})
    target_compile_options(${name} PRIVATE $<TARGET_PROPERTY:${program},COMPILE_OPTIONS>)
    target_compile_definitions(${name} PRIVATE NDEBUG)
    target_include_directories(${name} PRIVATE ..)
    target_include_directories(${name} SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
    target_link_libraries(${name} PRIVATE thwack::scene)
endfunction()

# The same rows under each set of flags: `bench<suffix>` has them all, and `<file><suffix>` those of one file.
function(thwack_bench suffix)
    set(program bench${suffix})
    set(support bench_support${suffix})
    set(libraries ${support} bullet_peer benchmark::benchmark fcl ${BULLET_LIBRARIES} ${CMAKE_DL_LIBS})
    thwack_program(${program})
    target_compile_options(${program} PRIVATE ${ARGN})
    target_link_libraries(${program} PRIVATE ${libraries})

    list(JOIN ARGN " " flags)
    thwack_bench_part(${program} ${support} OBJECT support.cpp)
    target_compile_definitions(${support} PRIVATE BENCH_FLAGS="${flags}")
    target_link_libraries(${support} PRIVATE benchmark::benchmark)

    foreach(version IN LISTS embree_versions)
        set(module embree${version}_peer${suffix})
        thwack_bench_part(${program} ${module} MODULE embree/module.cpp)
        target_compile_definitions(${module} PRIVATE BENCH_EMBREE_VERSION=${version})
        target_link_libraries(${module} PRIVATE embree${version})
        set_target_properties(${module} PROPERTIES CXX_VISIBILITY_PRESET hidden)
        target_compile_definitions(${support} PRIVATE BENCH_EMBREE${version}="$<TARGET_FILE:${module}>")
        list(APPEND modules ${module})
    endforeach()
    add_dependencies(${program} ${modules})

    foreach(source IN LISTS row_sources)
        cmake_path(GET source STEM name)
        thwack_bench_part(${program} ${name}_rows${suffix} OBJECT "${source}")
        target_link_libraries(${name}_rows${suffix} PRIVATE benchmark::benchmark fcl)
        target_link_libraries(${program} PRIVATE ${name}_rows${suffix})
        add_executable(${name}${suffix} EXCLUDE_FROM_ALL)
        target_link_libraries(${name}${suffix} PRIVATE ${name}_rows${suffix} ${libraries})
        add_dependencies(${name}${suffix} ${modules})
    endforeach()
endfunction()

thwack_bench("" -O2)
# Bullet's tree is slower under the other flags, so both programs race this build of it.
thwack_bench_part(bench bullet_peer OBJECT support/bullet_peer.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    thwack_bench(_avx2 -O3 -mavx2 -mfma)
endif()
