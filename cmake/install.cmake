# Install rules. Every path in the package is relative, so the prefix can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/thwack)
set(pkgconfig_dir ${CMAKE_INSTALL_DATADIR}/pkgconfig)

set_target_properties(thwack_scene PROPERTIES EXPORT_NAME scene)
set_target_properties(thwack_deterministic PROPERTIES EXPORT_NAME deterministic)
install(TARGETS thwack thwack_scene thwack_deterministic EXPORT thwack INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT thwack NAMESPACE thwack:: FILE thwack-targets.cmake DESTINATION ${package_dir})
install(DIRECTORY include/thwack DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/thwack)

# Before 1.0, a minor release may need changes to a game, so it meets no request for an earlier one.
write_basic_package_version_file(thwack-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/thwack-config.cmake cmake/thwack-usage.cmake "${PROJECT_BINARY_DIR}/thwack-config-version.cmake"
        DESTINATION ${package_dir})

file(RELATIVE_PATH pkgconfig_to_include "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/thwack.pc.in thwack.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/thwack.pc" DESTINATION ${pkgconfig_dir})

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ ZIP)
    set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
    set(CPACK_PACKAGE_FILE_NAME thwack-${PROJECT_VERSION})
    set(CPACK_SOURCE_IGNORE_FILES /build/ /[.]git/)
    include(CPack)
endif()
