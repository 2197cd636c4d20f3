# find_package(thwack) gives thwack::thwack, thwack::scene and thwack::deterministic.
# `COMPONENTS scene` makes a missing nlohmann/json an error here rather than at compile time.

cmake_policy(VERSION 3.21...3.31)

function(thwack_import)
    include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/thwack-usage.cmake")
    include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/thwack-targets.cmake")
    thwack_set_deterministic_flags(thwack::deterministic)
    thwack_link_available(thwack::thwack glm)
    set_target_properties(thwack::thwack PROPERTIES THWACK_USABLE ${linked})
    thwack_link_available(thwack::scene nlohmann_json)
    set_target_properties(thwack::scene PROPERTIES THWACK_USABLE ${linked})
endfunction()

if(NOT TARGET thwack::thwack)
    thwack_import()
endif()

get_target_property(thwack_FOUND thwack::thwack THWACK_USABLE)
get_target_property(thwack_scene_FOUND thwack::scene THWACK_USABLE)
if(NOT thwack_FOUND)
    set(thwack_NOT_FOUND_MESSAGE "thwack needs glm: install it, or make its target before find_package(thwack).")
elseif(thwack_FIND_REQUIRED_scene AND NOT thwack_scene_FOUND)
    set(thwack_FOUND FALSE)
    set(thwack_NOT_FOUND_MESSAGE "thwack::scene needs nlohmann/json: install it, or make its target first.")
endif()
