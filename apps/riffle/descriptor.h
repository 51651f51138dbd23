#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

namespace riffle::cli {

// Returns what a system call returned, unless that is -1: then throws "cannot `action`: why".
inline int checked(int result, const std::string& action) {
  if (result == -1) {
    throw std::system_error(errno, std::generic_category(), "cannot " + action);
  }
  return result;
}

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor() {
    if (number_ >= 0) {
      close(number_);
    }
  }

  int get() const { return number_; }

 private:
  int number_;
};

}  // namespace riffle::cli
