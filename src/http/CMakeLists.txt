pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)

riffle_layer(http riffle_engine riffle_model absl::strings OpenSSL::Crypto PkgConfig::prometheus
             Threads::Threads)
