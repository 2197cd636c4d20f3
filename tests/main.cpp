// Catch2 2 has no library of its own: this file is it. Catch2 3 brings a main.
#if !__has_include(<catch2/catch_test_macros.hpp>)
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#endif
