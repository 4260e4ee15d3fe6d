#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "gridstar/client.hpp"

namespace gridstar {

inline Error systemError(const std::string& action, int code = errno) {
  return Error("cannot " + action + ": " + std::generic_category().message(code));
}

// The number under which the child gets the shared memory.
constexpr int kChildMemory = 3;

// Owns a file descriptor. Its number is above those that the child's files take.
class Descriptor {
 public:
  Descriptor(int opened, const std::string& action) : fd_(opened < 0 ? opened : fcntl(opened, F_DUPFD_CLOEXEC, kChildMemory + 1)) {
    const int code = errno;
    if (opened >= 0) {
      close(opened);
    }
    if (fd_ < 0) {
      throw systemError(action, code);
    }
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(fd_); }

  int fd() const { return fd_; }

 private:
  int fd_;
};

}  // namespace gridstar
