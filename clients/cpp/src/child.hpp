#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "descriptor.hpp"
#include "frame.hpp"

namespace gridstar {

// The child has ended.
class Died : public Error {
  using Error::Error;
};

// One run of `gridstar serve`. After an Error it is of no more use.
class Child {
 public:
  using Seconds = std::chrono::duration<double>;

  Child(const Options& options, const Descriptor& memory);
  ~Child();

  // Returns the replies to some requests, for which the child has `allowed` and the options' patience.
  std::vector<Frame> call(const std::vector<Frame>& requests, Seconds allowed, const std::function<bool()>& cancelled = {});

  // Has the child wake up for a call that is about to come. It never waits or fails.
  void rouse();

 private:
  using Clock = std::chrono::steady_clock;

  Frame receive(std::function<bool()> cancelled);
  void send(std::string_view bytes);
  void await(short events);
  void allow(Seconds allowed);

  std::string program_;
  Seconds patience_;
  std::optional<Descriptor> socket_;
  pid_t pid_ = 0;
  bool greeted_ = false;
  Clock::time_point deadline_, sleep_from_;
  std::string received_;
};

}  // namespace gridstar
