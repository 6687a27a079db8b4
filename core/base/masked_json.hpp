#pragma once

#include <span>

#include "base/json.hpp"

namespace cowork {

/// `value` with its secrets masked. Members that hold variables, headers or a secret by their name are masked whole.
Json masked_json(JsonView value);

/// The same for the value of a setting with these keys. One that `is_unknown` may be a secret, whatever it is called.
Json masked_setting(JsonView value, std::span<const std::string_view> keys, bool is_unknown);

}  // namespace cowork
