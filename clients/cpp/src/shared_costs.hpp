#pragma once

#include <sys/mman.h>

#include <cstring>
#include <vector>

#include "descriptor.hpp"

namespace gridstar {

// The latest copy of a costmap's bytes, in memory that the child reads.
class SharedCosts {
 public:
  ~SharedCosts() { unmap(); }

  const Descriptor& memory() const { return memory_; }

  // Copies the rows that differ, and notes them.
  void copy(const Costmap& from) {
    if (from.width * from.height != size_ || from.height != changed_.size()) {
      replace(from.costs, from.width * from.height);
      changed_.assign(from.height, true);
      return;
    }
    for (std::size_t y = 0; y < from.height && size_ > 0; y++) {
      const auto first = y * from.width;
      if (std::memcmp(cells_ + first, from.costs + first, from.width) != 0) {
        std::memcpy(cells_ + first, from.costs + first, from.width);
        changed_[y] = true;
      }
    }
  }

  // Returns the first row and the end of each run that has changed since the last call. Runs that are near are joined.
  std::vector<double> takeChangedRows() {
    constexpr double kNear = 32;
    std::vector<double> runs;
    for (std::size_t y = 0; y < changed_.size(); y++) {
      const auto row = static_cast<double>(y);
      if (changed_[y] && !runs.empty() && row - runs.back() < kNear) {
        runs.back() = row + 1;
      } else if (changed_[y]) {
        runs.insert(runs.end(), {row, row + 1});
      }
    }
    changed_.assign(changed_.size(), false);
    return runs;
  }

 private:
  void replace(const unsigned char* costs, std::size_t size) {
    unmap();
    if (size == 0) {
      return;
    }
    void* cells = MAP_FAILED;
    if (pwrite(memory_.fd(), costs, size, 0) == static_cast<ssize_t>(size)) {
      cells = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, memory_.fd(), 0);
    }
    if (cells == MAP_FAILED) {
      throw systemError("share the costmap");
    }
    cells_ = static_cast<unsigned char*>(cells);
    size_ = size;
  }

  void unmap() {
    if (size_ > 0) {
      munmap(cells_, size_);
    }
    size_ = 0;
  }

  Descriptor memory_{memfd_create("gridstar costmap", MFD_CLOEXEC), "make shared memory"};
  unsigned char* cells_ = nullptr;
  std::size_t size_ = 0;
  std::vector<bool> changed_;
};

}  // namespace gridstar
