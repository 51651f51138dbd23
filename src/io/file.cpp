#include "io/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "riffle/error.h"

namespace riffle::io {

File::File(std::FILE* stream, std::string name) : stream_(stream), name_(std::move(name)) {
  struct stat status {};
  if (stream == nullptr) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("cannot open {}: {}", name_, std::strerror(errno)));
  }
  if (fstat(fileno(stream), &status) != 0) {
    return;
  }
  if (S_ISDIR(status.st_mode)) {
    throw Error(ErrorCode::invalid_request, name_ + " is a folder");
  }
  if (S_ISREG(status.st_mode)) {
    size_ = status.st_size;
  }
}

File File::open(const std::string& path) {
  if (path == "-") {
    return {fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "r"), "standard input"};
  }
  return {std::fopen(path.c_str(), "re"), path};
}

File File::in_memory(std::string_view bytes, std::string name) {
  File file(fmemopen(const_cast<char*>(bytes.data()), bytes.size(), "r"), std::move(name));
  file.size_ = bytes.size();
  return file;
}

File File::temporary() {
  const char* variable = std::getenv("TMPDIR");
  const std::string folder = variable != nullptr && *variable != '\0' ? variable : "/tmp";
  std::string path = folder + "/riffle-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) {
    throw Error(ErrorCode::internal, fmt::format("cannot make a temporary file in {}: {}", folder,
                                                 std::strerror(errno)));
  }
  unlink(path.c_str());
  return {fdopen(descriptor, "w+"), "a temporary file in " + folder};
}

uint64_t File::position() const {
  return ftello(stream_.get());
}

void File::seek(uint64_t position) {
  if (fseeko(stream_.get(), static_cast<off_t>(position), SEEK_SET) != 0) {
    fail("seek in");
  }
}

size_t File::read(std::string& out, size_t count) {
  const size_t start = out.size();
  out.resize(start + count);
  const size_t received = std::fread(out.data() + start, 1, count, stream_.get());
  if (std::ferror(stream_.get()) != 0) {
    fail("read");
  }
  out.resize(start + received);
  return received;
}

std::string File::read_to_end() {
  std::string bytes;
  while (read(bytes, size_t{64} << 10) > 0) {
  }
  return bytes;
}

void File::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) {
    fail("write");
  }
  size_ = size_.value_or(0) + bytes.size();
}

void File::fail(std::string_view action) const {
  throw Error(ErrorCode::internal,
              fmt::format("cannot {} {}: {}", action, name_, std::strerror(errno)));
}

}  // namespace riffle::io
