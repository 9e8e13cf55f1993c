#pragma once

#include <sstream>
#include <string>

#include <pugixml.hpp>

namespace rotofold {

inline void SetAttribute(pugi::xml_node node, const char* name, const std::string& value) {
  node.append_attribute(name) = value.c_str();
}

inline std::string XmlText(const pugi::xml_document& document) {
  std::ostringstream text;
  document.save(text, " ");
  return std::move(text).str();
}

}  // namespace rotofold
