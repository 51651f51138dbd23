#include "sql/shared_library.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "riffle/error.h"

namespace riffle::sql {

SharedLibrary::SharedLibrary(const char* soname, const char* package)
    : handle_(::dlopen(soname, RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) {
    throw Error(ErrorCode::unavailable,
                fmt::format("this database needs the package {}: {}", package, ::dlerror()));
  }
}

void* SharedLibrary::address_of(const char* name) const {
  void* address = ::dlsym(handle_, name);
  if (address == nullptr) {
    throw Error(ErrorCode::unavailable,
                fmt::format("the database's client library is too old: it lacks {}", name));
  }
  return address;
}

}  // namespace riffle::sql
