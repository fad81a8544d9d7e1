// How a lift says which stage it has reached.
#pragma once

#include <functional>
#include <string_view>

namespace encfuzz {

using Progress = std::function<void(std::string_view)>;

}  // namespace encfuzz
