pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)

file(GLOB console_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/console/*)
riffle_embed(openapi.json ${console_files})
foreach(path IN LISTS console_files)
  cmake_path(GET path FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} symbol)
  string(APPEND console_includes "#include \"${name}.h\"\n")
  string(APPEND console_entries "    {\"${name}\", ${symbol}},\n")
endforeach()
configure_file(console_files.h.in ${PROJECT_BINARY_DIR}/embedded/console_files.h @ONLY)

riffle_layer(http riffle_io riffle_engine riffle_query riffle_model absl::strings OpenSSL::Crypto
             PkgConfig::prometheus Threads::Threads)
