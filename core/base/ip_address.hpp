#pragma once

#include <string>

namespace cowork {

bool is_ip_address(const std::string &host);

/// `network` is an address, or a range such as 10.0.0.0/8. False if either is anything else.
bool network_holds(std::string_view network, const std::string &address);

bool is_loopback_address(const std::string &host);

}  // namespace cowork
