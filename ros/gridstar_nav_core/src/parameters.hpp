#pragma once

#include <iomanip>
#include <limits>
#include <locale>
#include <sstream>
#include <string>
#include <vector>

#include <ros/ros.h>

namespace gridstar_nav_core {

// What move_base's parameters say to gridstar, which judges the keys and their values.
struct Parameters {
  std::vector<std::string> settings;  // KEY=VALUE
  std::vector<std::string> files;
};

inline std::string textOf(const XmlRpc::XmlRpcValue& value) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::boolalpha << std::setprecision(std::numeric_limits<double>::digits10) << value;
  return text.str();
}

// Reads the plugin's section, and the keys that it shares with the planners that it replaces.
inline Parameters readParameters(const std::string& plugin) {
  Parameters parameters;
  // Of two tolerances the later counts, and global_planner does not use its own.
  for (const std::string key :
       {"GlobalPlanner/allow_unknown", "GlobalPlanner/default_tolerance", "NavfnROS/allow_unknown", "NavfnROS/default_tolerance"}) {
    XmlRpc::XmlRpcValue value;
    if (ros::param::get("~" + key, value)) {
      parameters.settings.push_back(key + "=" + textOf(value));
    }
  }

  XmlRpc::XmlRpcValue section;
  ros::param::get("~" + plugin, section);
  if (section.getType() != XmlRpc::XmlRpcValue::TypeStruct) {
    return parameters;
  }
  for (const auto& [key, value] : section) {
    const auto text = textOf(value);
    if (key != "config") {
      parameters.settings.push_back(key + "=" + text);
    } else if (!text.empty()) {
      parameters.files.push_back(text);
    }
  }
  return parameters;
}

}  // namespace gridstar_nav_core
