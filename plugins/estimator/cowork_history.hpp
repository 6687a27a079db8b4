#pragma once

#include <vector>

#include "base/error.hpp"
#include "task.hpp"

namespace cowork {

/// The latest `count` ended tasks on `model` in CoWork's database, in any order. SIZE_MAX: all.
std::vector<Task> cowork_tasks(const Path &profile, const std::string &model, size_t count);

/// The models of successful calls, latest first.
std::vector<ModelUse> cowork_models(const Path &profile, size_t count);

}  // namespace cowork
