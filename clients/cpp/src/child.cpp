#include "child.hpp"

#include <dlfcn.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <vector>

namespace gridstar {
namespace {

constexpr auto kProtocol = "1";
constexpr Length kMaxFrameBytes = 512 << 20;
constexpr int kPollMilliseconds = 10;
constexpr std::chrono::milliseconds kAwake{1};  // most replies take less, and waking would add a tenth to that

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

// ROS installs the program as lib/gridstar/gridstar: beside a plugin, or under another prefix of the workspace.
std::string findProgram() {
  if (const auto named = environment("GRIDSTAR"); !named.empty()) {
    return named;
  }
  std::vector<std::string> places;
  if (Dl_info own{}; dladdr(reinterpret_cast<void*>(&findProgram), &own) != 0) {
    const std::string file = own.dli_fname;
    places.push_back(file.substr(0, file.rfind('/') + 1) + "gridstar/gridstar");
  }
  std::istringstream prefixes(environment("CMAKE_PREFIX_PATH"));
  for (std::string prefix; std::getline(prefixes, prefix, ':');) {
    places.push_back(prefix + "/lib/gridstar/gridstar");
  }
  const auto found = std::find_if(places.begin(), places.end(), [](const auto& place) { return access(place.c_str(), X_OK) == 0; });
  return found == places.end() ? "gridstar" : *found;
}

// The child gets a process group of its own. Ctrl-C then leaves it to its parent, and the kernel ends it if it is
// stopped when the parent dies. A running one ends with its input.
pid_t spawn(std::vector<std::string> arguments, const Descriptor& socket, const Descriptor& memory) {
  std::vector<char*> argv;
  for (auto& argument : arguments) {
    argv.push_back(argument.data());
  }
  argv.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket.fd(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, socket.fd(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, memory.fd(), kChildMemory);
  sigset_t hangUp;
  sigemptyset(&hangUp);
  sigaddset(&hangUp, SIGHUP);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &hangUp);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  pid_t pid = 0;
  const int code = posix_spawnp(&pid, argv[0], &files, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (code != 0) {
    throw systemError("run " + arguments[0] + " (GRIDSTAR may name the program)", code);
  }
  return pid;
}

}  // namespace

Child::Child(const Options& options, const Descriptor& memory)
    : program_(options.program.empty() ? findProgram() : options.program), patience_(options.patience) {
  int ends[2] = {-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
  socket_.emplace(ends[0], "make a socket pair");
  const Descriptor theirs(ends[1], "make a socket pair");
  pid_ = spawn({program_, "serve", "--host=" + options.host, "--memory=" + std::to_string(kChildMemory)}, theirs, memory);
}

Child::~Child() {
  kill(pid_, SIGKILL);  // it has nothing to save
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::vector<Frame> Child::call(const std::vector<Frame>& requests, Seconds allowed, const std::function<bool()>& cancelled) {
  if (!greeted_) {
    allow(2 * patience_);  // the program may have to be read from a slow disk
    if (const auto protocol = receive({}).text("protocol"); protocol != kProtocol) {
      throw Error(program_ + " speaks protocol '" + protocol + "', and this client " + kProtocol + "; install them together");
    }
    greeted_ = true;
  }
  allow(allowed);
  std::string bytes;
  for (const auto& request : requests) {
    bytes += request.bytes();
  }
  send(bytes);
  sleep_from_ = Clock::now() + kAwake;
  std::vector<Frame> replies;
  while (replies.size() < requests.size()) {
    replies.push_back(receive(cancelled));
  }
  return replies;
}

void Child::rouse() {
  const auto nothing = Frame::call("cancel").bytes();  // so short that it is sent whole or not at all
  ::send(socket_->fd(), nothing.data(), nothing.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
}

void Child::allow(Seconds allowed) { deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(allowed + patience_); }

void Child::send(std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    const auto sent = ::send(socket_->fd(), rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) {
      rest.remove_prefix(static_cast<std::size_t>(sent));
    } else if (errno == EAGAIN) {
      await(POLLOUT);
    } else {
      throw Died(program_ + " has ended");
    }
  }
}

Frame Child::receive(std::function<bool()> cancelled) {
  while (received_.size() < sizeof(Length) || received_.size() - sizeof(Length) < Frame::lengthOf(received_)) {
    if (Frame::lengthOf(received_) > kMaxFrameBytes) {
      throw Error(program_ + " does not speak gridstar's protocol");
    }
    if (cancelled && cancelled()) {
      cancelled = nullptr;
      allow(Seconds(0));
      send(Frame::call("cancel").bytes());
    }
    await(POLLIN);
    char bytes[1 << 16];
    const auto count = recv(socket_->fd(), bytes, sizeof bytes, MSG_DONTWAIT);
    if (count > 0) {
      received_.append(bytes, static_cast<std::size_t>(count));
    } else if (count == 0 || errno != EAGAIN) {
      throw Died(program_ + " has ended");
    }
  }
  const auto length = Frame::lengthOf(received_);
  Frame frame(received_.substr(sizeof length, length));
  received_.erase(0, sizeof length + length);
  return frame;
}

// Waits a short while for the socket. What is ready counts even past the deadline, as after this process was suspended.
void Child::await(short events) {
  pollfd wanted{socket_->fd(), events, 0};
  while (Clock::now() < sleep_from_ && poll(&wanted, 1, 0) == 0) {
    sched_yield();
  }
  if (poll(&wanted, 1, kPollMilliseconds) <= 0 && Clock::now() > deadline_) {
    throw Error(program_ + " did not answer in time, and will be started again");
  }
}

}  // namespace gridstar
