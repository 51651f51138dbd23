# Two components, each a Debian package: the library with its CMake package, and the program.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# riffle::riffle is the top layer. A static library's users also link the layers below it.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/riffle)
set_target_properties(riffle_engine PROPERTIES EXPORT_NAME riffle)
list(TRANSFORM library_folders REPLACE "^src/" "riffle_" OUTPUT_VARIABLE library_targets)
install(TARGETS ${library_targets} EXPORT riffle-targets ARCHIVE COMPONENT library
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/riffle TYPE INCLUDE COMPONENT library)
install(EXPORT riffle-targets NAMESPACE riffle:: DESTINATION ${package_folder} COMPONENT library)
write_basic_package_version_file(riffle-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/riffle-config.cmake cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/riffle-config-version.cmake
        DESTINATION ${package_folder} COMPONENT library)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/libriffle-dev RENAME copyright
        COMPONENT library)

if(NOT RIFFLE_PROGRAM)
  return()
endif()

add_custom_command(OUTPUT riffle.1.gz riffle.bash DEPENDS riffle_program
  COMMAND riffle_program document man > riffle.1
  COMMAND gzip -9nf riffle.1
  COMMAND riffle_program document bash > riffle.bash)
add_custom_target(riffle_documents ALL DEPENDS riffle.1.gz riffle.bash)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS riffle_program)
install(FILES ${PROJECT_BINARY_DIR}/riffle.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/riffle.bash RENAME riffle
        DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions)
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

# These name the paths of the Debian package, so a plain `cmake --install` leaves them out.
install(FILES packaging/riffle.service DESTINATION /lib/systemd/system COMPONENT service
        EXCLUDE_FROM_ALL)
install(FILES packaging/riffle.toml DESTINATION /etc/riffle PERMISSIONS OWNER_READ OWNER_WRITE
        COMPONENT service EXCLUDE_FROM_ALL)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/packages.cmake)
endif()
