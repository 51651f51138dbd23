#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace riffle::io {

// An open file, pipe or piece of memory. A path that cannot be opened throws `invalid_request`, and
// a failed read or write `internal`.
class File {
 public:
  // "-" is standard input.
  static File open(const std::string& path);

  // `bytes` must outlive the result. The extension of `name`, if it has one, tells the format.
  static File in_memory(std::string_view bytes, std::string name = "the upload");

  // An empty file without a name in $TMPDIR, to write and then read.
  static File temporary();

  const std::string& name() const { return name_; }

  // Absent for a pipe, which cannot seek either.
  std::optional<uint64_t> size() const { return size_; }
  uint64_t position() const;
  void seek(uint64_t position);

  // Appends `count` bytes, or fewer at the end of the file, and returns how many.
  size_t read(std::string& out, size_t count);
  std::string read_to_end();

  void write(std::string_view bytes);

 private:
  File(std::FILE* stream, std::string name);
  [[noreturn]] void fail(std::string_view action) const;

  struct Closer {
    void operator()(std::FILE* stream) const { std::fclose(stream); }
  };

  std::unique_ptr<std::FILE, Closer> stream_;
  std::string name_;
  std::optional<uint64_t> size_;
};

}  // namespace riffle::io
