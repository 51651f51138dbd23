riffle_layer(sql riffle_model absl::strings Threads::Threads ${CMAKE_DL_LIBS})

# Only their headers: see shared_library.h.
pkg_check_modules(sql_clients REQUIRED libmariadb libpq)
target_include_directories(riffle_sql SYSTEM PRIVATE ${sql_clients_INCLUDE_DIRS})
