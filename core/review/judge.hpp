#pragma once

#include "review/finding.hpp"
#include "review/inventory.hpp"

namespace cowork::review {

/// Each change from one inventory to the other, worst first. Raw values are compared, and masked only in the findings.
std::vector<Finding> judge(const Inventory &before, const Inventory &after);

}  // namespace cowork::review
