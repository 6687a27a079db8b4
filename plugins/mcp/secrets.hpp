#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cowork {

/// What a connector was given and might repeat.
class Secrets {
 public:
  /// A setting's value, which may or may not be secret. Its name decides whether it surely is.
  void add(std::string_view value, std::string_view name = {});

  /// For a server's messages: hides every value, and anything else that looks like a token.
  [[nodiscard]] std::string hide(std::string_view text) const;
  /// For tool names, where a toolset's name in the environment must survive.
  [[nodiscard]] std::string hide_credentials(std::string_view text) const;

 private:
  std::vector<std::string> values_, credentials_;
};

}  // namespace cowork
