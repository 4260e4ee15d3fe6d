#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <gridstar/client.hpp>
#include <rclcpp/rclcpp.hpp>

namespace gridstar_nav2 {

// Offers gridstar's settings as the parameters of a plugin. gridstar gives their names and defaults, and judges their values.
class Parameters {
 public:
  using Interface = rclcpp::node_interfaces::NodeParametersInterface;
  using Apply = std::function<gridstar::Configuration(const std::vector<std::string>& settings)>;

  // Throws gridstar::Error if the values that the node was started with are refused.
  Parameters(Interface& node, const std::string& plugin, Apply apply) : node_(node), prefix_(plugin + "."), apply_(std::move(apply)) {
    Values given;
    for (const auto& [name, value] : node.get_parameter_overrides()) {
      add(given, {name, value});
    }
    const auto configuration = configure(withDeclared(given));
    warnings_ = configuration.warnings;
    for (const auto& setting : configuration.settings) {
      declare(setting);
    }
    callback_ = node.add_on_set_parameters_callback([this](const auto& changes) { return change(changes); });
  }

  const std::vector<std::string>& warnings() const { return warnings_; }
  bool hasTolerance() const { return has_tolerance_; }

 private:
  using Values = std::map<std::string, std::string>;  // by the key after the plugin's name

  void add(Values& values, const rclcpp::Parameter& parameter) const {
    if (parameter.get_name().rfind(prefix_, 0) == 0) {
      values[parameter.get_name().substr(prefix_.size())] = parameter.value_to_string();
    }
  }

  Values withDeclared(Values values) const {
    for (const auto& parameter : node_.get_parameters(node_.list_parameters({}, 0).names)) {
      add(values, parameter);
    }
    return values;
  }

  gridstar::Configuration configure(const Values& values) {
    std::vector<std::string> settings;
    for (const auto& [key, value] : values) {
      settings.push_back(key + "=" + value);
    }
    auto configuration = apply_(settings);
    for (const auto& setting : configuration.settings) {
      if (setting.key == "tolerance") {
        has_tolerance_ = setting.value != "0";
      }
    }
    return configuration;
  }

  // Any type will do, since a whole number stands for a decimal one, and some numbers may be auto.
  void declare(const gridstar::Setting& setting) {
    rcl_interfaces::msg::ParameterDescriptor descriptor;
    descriptor.description = setting.doc;
    descriptor.dynamic_typing = true;
    rclcpp::ParameterValue value(setting.value);
    if (setting.kind == "bool") {
      value = rclcpp::ParameterValue(setting.value == "true");
    } else if (setting.kind == "int") {
      value = rclcpp::ParameterValue(std::stoi(setting.value));
    } else if (setting.kind == "float") {
      value = rclcpp::ParameterValue(std::stod(setting.value));
    }
    if (!node_.has_parameter(prefix_ + setting.key)) {
      node_.declare_parameter(prefix_ + setting.key, value, descriptor);
    }
  }

  rcl_interfaces::msg::SetParametersResult change(const std::vector<rclcpp::Parameter>& changes) {
    Values values;
    for (const auto& parameter : changes) {
      add(values, parameter);
    }
    rcl_interfaces::msg::SetParametersResult result;
    try {
      if (!values.empty()) {
        values.merge(withDeclared({}));
        configure(values);
      }
      result.successful = true;
    } catch (const gridstar::Error& error) {
      result.reason = error.what();
    }
    return result;
  }

  Interface& node_;  // outlives its plugins
  std::string prefix_;
  Apply apply_;
  std::vector<std::string> warnings_;
  std::atomic<bool> has_tolerance_ = false;
  rclcpp::node_interfaces::OnSetParametersCallbackHandle::SharedPtr callback_;
};

}  // namespace gridstar_nav2
