# Packages headers that are on this machine under vcpkg's names, so that thwack's port is tested offline.
string(REPLACE "-json" "" folder "${PORT}")
file(COPY "/usr/include/${folder}" DESTINATION "${CURRENT_PACKAGES_DIR}/include")
file(WRITE "${CURRENT_PACKAGES_DIR}/share/${PORT}/copyright" "See the headers.\n")
