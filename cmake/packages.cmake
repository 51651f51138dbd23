# What `make package` builds: riffle_*.deb and libriffle-dev_*.deb.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The Riffle authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_COMPONENTS_ALL program service library)

set(CPACK_DEBIAN_MAIN_PACKAGE_NAME riffle)
set(CPACK_DEBIAN_MAIN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_MAIN_DESCRIPTION "The riffle program and its HTTP service.")
set(CPACK_DEBIAN_MAIN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "redis-server, tzdata")
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS "libmariadb3, libpq5")
set(CPACK_DEBIAN_MAIN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/packaging/conffiles)

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libriffle-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The static C++ library, its headers and its CMake package.")
string(JOIN ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS pkg-config tzdata
       libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev libssl-dev libabsl-dev libfmt-dev
       libhwy-dev libsimdjson-dev libhiredis-dev libutf8proc-dev libxxhash-dev)

include(CPack)
cpack_add_component(program GROUP main)
cpack_add_component(service GROUP main)
