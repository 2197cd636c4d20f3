# cmake -DSOURCE=file -DCOMPILER=c++ -DINCLUDES=a|b [-DSYSROOT=folder] -P expect-errors.cmake
# The nth `// error: text` line of SOURCE belongs to its case `CASE == n`, counted from 1.
# Each case must fail to compile with one error, which holds that text. A `// and: text` line adds an error to the case
# before it, so that mistakes that do not depend on each other can share a compile.

cmake_minimum_required(VERSION 3.21)

string(REPLACE "|" ";" INCLUDES "${INCLUDES}")
list(TRANSFORM INCLUDES PREPEND -I)
if(SYSROOT) # Xcode's compiler, called by its own path, finds no standard library without it.
    list(APPEND INCLUDES -isysroot "${SYSROOT}")
endif()
set(ENV{LC_ALL} C)

file(STRINGS "${SOURCE}" lines REGEX "// (error|and): ")
set(cases 0)
foreach(line IN LISTS lines)
    if(line MATCHES "// error: ")
        math(EXPR cases "${cases} + 1")
    endif()
    string(REGEX REPLACE ".*// (error|and): " "" text "${line}")
    list(APPEND expected_${cases} "${text}")
endforeach()
if(cases EQUAL 0)
    message(FATAL_ERROR "${SOURCE} has no `// error:` line")
endif()

foreach(case RANGE 1 ${cases})
    execute_process(COMMAND "${COMPILER}" -std=c++20 -fsyntax-only ${INCLUDES} -DCASE=${case} "${SOURCE}"
                    ERROR_VARIABLE output)

    string(REGEX MATCHALL ": (fatal )?error: " errors "${output}")
    list(LENGTH errors count)
    list(LENGTH expected_${case} expected_count)
    string(REGEX MATCHALL "error: [^\n]*" messages "${output}")
    foreach(text IN LISTS expected_${case})
        string(FIND "${messages}" "${text}" found)
        if(NOT count EQUAL expected_count OR found EQUAL -1)
            message(NOTICE "${output}")
            message(SEND_ERROR "Case ${case} should give ${expected_count} errors, one with \"${text}\", and gave the "
                               "${count} above.")
            break()
        endif()
    endforeach()
endforeach()
