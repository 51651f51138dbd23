#pragma once

namespace riffle::sql {

// A database's client library, loaded when it is first needed and then kept. libpq alone brings
// twenty other libraries, and linking them would double the time that every command takes to start.
class SharedLibrary {
 public:
  // Throws `unavailable`, naming the Debian package to install.
  SharedLibrary(const char* soname, const char* package);

  template <typename Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

 private:
  void* address_of(const char* name) const;

  void* handle_;
};

// Declares, in a class derived from SharedLibrary, a function that the library's header declares.
#define RIFFLE_SHARED_FUNCTION(name) decltype(&::name) const name = find<decltype(::name)>(#name)

}  // namespace riffle::sql
