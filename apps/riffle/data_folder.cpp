#include "data_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <algorithm>
#include <array>

namespace riffle::cli {
namespace {

Descriptor open_or_make_folder(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) {
    const std::filesystem::path folder = path.has_filename() ? path : path.parent_path();
    std::filesystem::create_directories(folder.parent_path());
    const int result = mkdir(folder.c_str(), S_IRWXU);
    if (errno != EEXIST) {
      checked(result, "make the folder " + folder.string());
    }
  }
  return Descriptor(checked(open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC),
                            "open the folder " + path.string()));
}

}  // namespace

bool DataFolder::is_used(const std::filesystem::path& path) {
  return std::filesystem::exists(path / kUsersLock) ||
         std::filesystem::exists(path / "appendonlydir");
}

DataFolder::DataFolder(const std::filesystem::path& path)
    : path_(std::filesystem::weakly_canonical(std::filesystem::absolute(path))),
      descriptor_(open_or_make_folder(path_)) {}

Descriptor DataFolder::open_file(const char* name) const {
  const int flags = O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC;
  return Descriptor(checked(openat(descriptor_.get(), name, flags, S_IRUSR | S_IWUSR),
                            "open " + (path_ / name).string()));
}

std::string DataFolder::socket_path() const {
  std::string whole = path_ / kSocket;
  if (whole.size() < sizeof(sockaddr_un::sun_path) - 1) {
    return whole;
  }
  return fmt::format("/proc/self/fd/{}/{}", descriptor_.get(), kSocket);
}

std::optional<std::string> DataFolder::ask_server(std::string_view command) const {
  const Descriptor connection(
      checked(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket"));
  const timeval patience{.tv_sec = 1, .tv_usec = 0};
  setsockopt(connection.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  setsockopt(connection.get(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  socket_path().copy(address.sun_path, sizeof address.sun_path - 1);
  if (connect(connection.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    return std::nullopt;
  }
  const std::string line = fmt::format("{}\r\n", command);
  send(connection.get(), line.data(), line.size(), MSG_NOSIGNAL);
  std::array<char, 64> reply{};
  const ssize_t size = recv(connection.get(), reply.data(), reply.size(), 0);
  return std::string(reply.data(), std::max<ssize_t>(size, 0));
}

}  // namespace riffle::cli
