find_package(benchmark CONFIG REQUIRED)
find_package(embree 3 CONFIG REQUIRED)
find_package(Bullet MODULE REQUIRED)
find_package(fcl CONFIG REQUIRED)

thwack_glob(sources *_bench.cpp)

# The same rows under each set of flags.
function(thwack_bench name)
    list(JOIN ARGN " " flags)
    thwack_program(${name} main.cpp ${sources})
    target_compile_options(${name} PRIVATE ${ARGN})
    target_compile_definitions(${name} PRIVATE NDEBUG BENCH_FLAGS="${flags}")
    target_include_directories(${name} PRIVATE ..)
    target_include_directories(${name} SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
    target_link_libraries(${name} PRIVATE benchmark::benchmark embree fcl ${BULLET_LIBRARIES})
endfunction()

thwack_bench(bench -O2)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    thwack_bench(bench_avx2 -O3 -mavx2 -mfma)
endif()
