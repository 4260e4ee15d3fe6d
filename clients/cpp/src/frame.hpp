// The frames of docs/protocol.md.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gridstar/client.hpp"

namespace gridstar {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are sent as they lie in memory");

using Length = std::uint32_t;

// A frame's body: fields, each a name with text or numbers.
class Frame {
 public:
  explicit Frame(std::string body = {}) : body_(std::move(body)) {}

  static Frame call(std::string_view name) { return Frame().add("call", name); }

  Frame& add(std::string_view name, std::string_view text) {
    appendLength(body_, name.size() + 1 + text.size());
    body_.append(name).append("=").append(text);
    return *this;
  }

  // Adds values that are made of nothing but doubles.
  template <typename Numbers>
  Frame& addNumbers(std::string_view name, const std::vector<Numbers>& values) {
    return add(name, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Numbers)});
  }

  // Returns the frame as it is sent.
  std::string bytes() const {
    std::string bytes;
    appendLength(bytes, body_.size());
    return bytes + body_;
  }

  std::vector<std::string> texts(std::string_view name) const {
    const auto found = values(name);
    return {found.begin(), found.end()};
  }

  std::string text(std::string_view name) const { return std::string(last(name)); }

  template <typename Numbers>
  std::vector<Numbers> numbers(std::string_view name) const {
    const auto bytes = last(name);
    std::vector<Numbers> numbers(bytes.size() / sizeof(Numbers));
    bytes.copy(reinterpret_cast<char*>(numbers.data()), numbers.size() * sizeof(Numbers));
    return numbers;
  }

  // Returns 0 if the field is absent.
  double number(std::string_view name) const {
    const auto found = numbers<double>(name);
    return found.empty() ? 0 : found[0];
  }

  // Returns the length that some bytes begin with.
  static Length lengthOf(std::string_view bytes) {
    Length length = 0;
    bytes.copy(reinterpret_cast<char*>(&length), sizeof length);
    return length;
  }

 private:
  static void appendLength(std::string& bytes, std::size_t size) {
    const auto length = static_cast<Length>(size);
    bytes.append(reinterpret_cast<const char*>(&length), sizeof length);
  }

  std::string_view last(std::string_view name) const {
    const auto found = values(name);
    return found.empty() ? "" : found.back();
  }

  std::vector<std::string_view> values(std::string_view name) const {
    std::vector<std::string_view> found;
    for (std::string_view rest = body_; !rest.empty();) {
      if (rest.size() < sizeof(Length) || lengthOf(rest) > rest.size() - sizeof(Length)) {
        throw Error("gridstar sent a malformed frame");
      }
      const auto field = rest.substr(sizeof(Length), lengthOf(rest));
      if (field.find('=') == name.size() && field.substr(0, name.size()) == name) {
        found.push_back(field.substr(name.size() + 1));
      }
      rest.remove_prefix(sizeof(Length) + field.size());
    }
    return found;
  }

  std::string body_;
};

}  // namespace gridstar
